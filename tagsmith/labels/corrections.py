"""Corrections: the label audit's CSV, handed back with `yes` or `no` beside its suggestions."""

from dataclasses import dataclass
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.words import tidy
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.spreadsheet import from_text
from tagsmith.labels.tables.cells import yes_or_no
from tagsmith.labels.tables.grids import candidate_grids
from tagsmith.labels.tables.titles import plain

TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
COLUMNS = ("image", "label", "suggestion", "apply")


@dataclass(frozen=True)
class Correction:
    image: str
    label: str
    applies: bool
    place: str


def read_corrections(path: Path) -> list[Correction]:
    readings = (
        (grid, row)
        for grid in candidate_grids(path, LabelOptions())
        for row in grid.rows[:20]
        if set(COLUMNS) <= set(map(plain, row.cells))
    )
    if (reading := next(readings, None)) is None:
        raise TagsmithError(f"{path} needs the columns {', '.join(COLUMNS)}")
    grid, header = reading
    if grid.error:
        raise TagsmithError(f"{path} {grid.error}")
    columns = [[*map(plain, header.cells)].index(name) for name in COLUMNS]
    corrections = []
    for row in grid.rows[grid.rows.index(header) + 1 :]:
        image, label, suggestion, apply = (from_text(row[column]) for column in columns)
        place = f"{path.name} line {row.number}"
        if yes_or_no(apply) is None:
            raise TagsmithError(f"{place}: `apply` is {apply!r}; write yes or no")
        if apply in ("", "-"):
            continue
        if suggestion.casefold() not in ("add", "remove") or not label:
            raise TagsmithError(f"{place} needs a label, and `add` or `remove` as its suggestion")
        applies = (suggestion.casefold() == "add") == yes_or_no(apply)
        corrections.append(Correction(tidy(image.replace("\\", "/")), label, applies, place))
    return corrections


def tables_in(folder: Path, pattern: str = "") -> list[Path]:
    """Without hidden files, and the locks that spreadsheets leave."""
    return sorted(path for path in folder.glob(f"{pattern}[!.~]*") if path.suffix.lower() in TABLES)
