"""The options that trade precision against recall, for every command that gives tags."""

from typing import Annotated

from typer import Option

Precision = Annotated[
    float | None, Option(help="Give only tags that are right this often, such as 0.9.")
]
Recall = Annotated[float | None, Option(help="Find this share of each word's photos, such as 0.9.")]
