"""The settings of extractors and trained networks; docs/parameters.md describes them."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from tagsmith.core.settings import Settings


class ExtractorSettings(Settings):
    backbones: list[str] = Field(min_length=1)
    weights: Path | None = None
    precision: Literal["auto", "float32"] = "auto"

    @model_validator(mode="after")
    def _one_backbone_to_a_file(self) -> Self:
        if self.weights and len(self.backbones) > 1:
            raise ValueError("a weights file serves one backbone, but several are listed")
        return self


class TrainingSettings(Settings):
    loss: Literal["bce", "softmax", "asymmetric", "squared_error"] = "bce"
    optimizer: Literal["adamw", "sgd"] = "adamw"
    learning_rate: float = Field(default=1e-4, gt=0)
    schedule: Literal["constant", "cosine"] = "constant"
    weight_decay: float = Field(default=0.01, ge=0)
    batch_size: int = Field(default=32, ge=2)
    dropout: float = Field(default=0.5, ge=0, lt=1)
    epochs: int = Field(default=20, ge=1)
    patience: int = Field(default=5, ge=1)
    augment: bool = True
    seed: int = 0


class FinetuneSettings(TrainingSettings):
    backbone: str
    weights: Path | None = None
    tune: Literal["head", "last_block", "all"] = "last_block"
    head_learning_rate: float | None = Field(default=None, gt=0)
    crops: bool = False

    @field_validator("backbone")
    @classmethod
    def _not_a_preset(cls, name: str) -> str:
        if name in ("dinov2-small", "siglip2-base"):
            raise ValueError("the presets' backbones stay frozen; name alexnet or a timm model")
        return name


class ScratchSettings(TrainingSettings):
    architecture: Literal["cm_supplement", "plain_cnn", "dccnn"]
    dilation: bool = True
    supplement: bool = True
    inception: bool = True

    @model_validator(mode="after")
    def _switches_apply(self) -> Self:
        switched = not (self.dilation and self.supplement and self.inception)
        if switched and self.architecture != "cm_supplement":
            raise ValueError(
                "only cm_supplement has dilation, supplement and inception to turn off"
            )
        return self
