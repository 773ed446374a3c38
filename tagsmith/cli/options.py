"""Options that several commands have."""

from typing import Annotated

from typer import Option

Exclude = Annotated[
    list[str] | None,
    Option(
        help="Files or folders to leave out, such as '*.png'; may be repeated.", metavar="PATTERN"
    ),
]
Precision = Annotated[
    float | None, Option(help="Give only tags that are right this often, such as 0.9.")
]
Recall = Annotated[float | None, Option(help="Find this share of each word's photos, such as 0.9.")]
