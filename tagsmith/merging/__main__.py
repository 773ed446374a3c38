"""Git's merge driver: `python -m tagsmith.merging BASE OURS THEIRS NAME`, which writes to OURS."""

import sys
from pathlib import Path

from tagsmith.core.errors import TagsmithError, plain_errors
from tagsmith.merging.drivers import REMEDY, merged
from tagsmith.merging.files import merged_lines
from tagsmith.merging.values import ClashError, Versions


def main(base: str, ours: str, theirs: str, name: str) -> None:
    contents = Versions(base, ours, theirs).map(lambda file: Path(file).read_bytes())
    Path(ours).write_bytes(merged_lines(contents)[0])  # on any failure, both sides are in view
    try:
        Path(ours).write_bytes(merged(Path(), contents, name))
    except TagsmithError as error:
        remedy = REMEDY if isinstance(error, ClashError) else "Then run `tagsmith merge`"
        raise TagsmithError(f"{error}. {remedy}") from error


if __name__ == "__main__":
    with plain_errors():
        main(*sys.argv[1:])
