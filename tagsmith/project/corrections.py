"""Making sure that a person's corrections are neither overwritten nor overlooked."""

from contextlib import suppress
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.hashing import file_hash
from tagsmith.core.progress import say
from tagsmith.labels.corrections import read_corrections, tables_in
from tagsmith.project.workspace import Workspace


def protect_audit(space: Workspace) -> None:
    """Refuse to go on while the audit holds decisions that writing it again would lose."""
    audit = space.report("audit", ".csv")
    if audit.exists() and read_corrections(audit) and not _is_filed(space, audit):
        raise TagsmithError(
            f"{audit} holds your decisions, but is about to be written again; "
            f"move it into the folder {space.corrections}/"
        )


def point_out_strays(spaces: list[Workspace]) -> None:
    root, datasets = spaces[0].root, spaces[0].params.datasets
    remedy = f"move it into {' or '.join(f'{space.corrections}/' for space in spaces)}"
    for file in tables_in(root / "corrections", "**/"):
        if file.parent not in [root / "corrections" / name for name in datasets]:
            raise TagsmithError(f"{file} is not where corrections are read; {remedy}")
    audits = [root / "reports" / "audit" / f"{name}.csv" for name in datasets]
    nearby = [
        *tables_in(root),
        *tables_in(root / "reports", "**/audit/"),
        *tables_in(root / "answers", "**/"),
    ]
    for file in nearby:
        with suppress(TagsmithError, OSError):  # most tables are no corrections
            stray = file not in audits and not file.is_symlink() and read_corrections(file)
            if stray and not any(_is_filed(space, file) for space in spaces):
                say(f"{file} holds corrections that are not applied; {remedy}")


def _is_filed(space: Workspace, file: Path) -> bool:
    return file_hash(file) in map(file_hash, tables_in(space.corrections))
