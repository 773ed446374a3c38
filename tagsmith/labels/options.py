"""The options for reading labels; docs/labels.md describes them."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from tagsmith.core.settings import Settings
from tagsmith.labels.annotations import Unlisted


class LabelOptions(Settings):
    """What settles labels that could be read in two ways."""

    format: str | None = None
    image_column: str | None = None
    label_columns: list[str] | None = None
    separator: str | None = Field(default=None, min_length=1)
    min_score: float | None = None
    sheet: str | None = None
    encoding: str | None = None
    unlisted: Annotated[Unlisted | None, BeforeValidator(lambda v: "no" if v is False else v)] = (
        None
    )
    """YAML 1.1, which some tools write, takes `no` for false."""
