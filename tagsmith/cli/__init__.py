"""The `tagsmith` command. Each command imports what it needs, so that `--help` is instant."""

import io
import sys

import typer

from tagsmith.cli import evaluating, labelling, merging, models, review, tagging, tracking
from tagsmith.core.errors import plain_errors

app = typer.Typer(
    help="Learn to tag images with your own words.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    labelling.init,
    review.review,
    labelling.inspect,
    tagging.tag,
    tagging.search,
    tagging.untag,
    evaluating.evaluate,
    models.zero_shot,
    models.export,
    tracking.ui,
    tracking.serve,
    tracking.promote,
    merging.merge,
    labelling.upgrade,
):
    app.command()(command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    with plain_errors():
        app()
