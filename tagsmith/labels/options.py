"""The options for reading labels; docs/labels.md describes them."""

from pydantic import Field

from tagsmith.core.settings import Settings


class LabelOptions(Settings):
    """What settles labels that could be read in two ways."""

    format: str | None = None
    image_column: str | None = None
    label_columns: list[str] | None = None
    separator: str | None = Field(default=None, min_length=1)
    sheet: str | None = None
    encoding: str | None = None
