"""The settings of a data set; docs/data.md describes them."""

from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from tagsmith.core.settings import Settings
from tagsmith.core.targets import Target
from tagsmith.labels.options import LabelOptions


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


class SplitSettings(Settings):
    val: float = Field(default=0.15, gt=0, lt=1)
    test: float = Field(default=0.15, gt=0, lt=1)
    seed: int = 0
    keep_together: Literal["duplicates", "folders"] = "duplicates"

    @model_validator(mode="after")
    def _leave_some_to_train_on(self) -> Self:
        if self.val + self.test >= 1:
            raise ValueError("val and test must add up to less than 1")
        return self


class DatasetSettings(Settings):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: str | None = None
    checksum: str | None = Field(default=None, pattern=r"^(md5|sha1|sha256):[0-9a-fA-F]{8,}$")
    labels: Path | list[Path] | None = None
    options: LabelOptions = LabelOptions()
    synonyms: dict[str, str | None] = {}
    words: list[str] = []
    descriptions: dict[str, str] = {}
    targets: dict[str, Target] = {}
    min_count: int = Field(default=0, ge=0)
    max_labels: int | None = Field(default=None, ge=1)
    split: SplitSettings = SplitSettings()
    folders: list[str] = []
    exclude: list[str] = []

    @property
    def label_paths(self) -> list[Path]:
        return [self.labels] if isinstance(self.labels, Path) else self.labels or []
