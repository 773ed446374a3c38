"""Options that several commands have."""

from typing import Annotated

from typer import Option

Exclude = Annotated[
    list[str] | None,
    Option(
        help="Files or folders to leave out, such as '*.png'; may be repeated.", metavar="PATTERN"
    ),
]
