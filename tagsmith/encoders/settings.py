"""The settings of an extractor; docs/parameters.md describes them."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from tagsmith.core.settings import Settings


class ExtractorSettings(Settings):
    backbones: list[str] = Field(min_length=1)
    weights: Path | None = None
    precision: Literal["auto", "float32"] = "auto"
    size: int | None = Field(default=None, ge=64, le=1024, multiple_of=16)
    guide: Literal["siglip2-base", "siglip2-large"] | None = None

    @model_validator(mode="after")
    def _one_backbone_to_a_file(self) -> Self:
        if self.weights and len(self.backbones) > 1:
            raise ValueError("a weights file serves one backbone, but several are listed")
        return self

    def of_guide(self) -> ExtractorSettings:
        return ExtractorSettings(backbones=[self.guide or ""], precision=self.precision)
