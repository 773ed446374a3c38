"""Corrections: the label audit's CSV, handed back with `yes` beside the rows to apply."""

from dataclasses import dataclass
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.words import label_key, tidy
from tagsmith.labels.annotations import Annotations, Problem
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.spreadsheet import from_text
from tagsmith.labels.tables.grids import candidate_grids
from tagsmith.labels.tables.layout import plain, tick

COLUMNS = ("image", "label", "suggestion", "apply")


@dataclass(frozen=True)
class Correction:
    image: str
    label: str
    add: bool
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
        if tick(apply) is None:
            raise TagsmithError(f"{place}: `apply` is {apply!r}; write yes or no")
        if not tick(apply):
            continue
        if suggestion.casefold() not in ("add", "remove") or not label:
            raise TagsmithError(f"{place} needs a label, and `add` or `remove` as its suggestion")
        corrections.append(Correction(image, label, suggestion.casefold() == "add", place))
    return corrections


def apply_corrections(annotations: Annotations, corrections: list[Correction]) -> None:
    entries = {tidy(entry.image): entry for entry in annotations.entries}
    spelling = {label_key(label): label for entry in entries.values() for label in entry.labels}
    for correction in corrections:
        if (entry := entries.get(tidy(correction.image.replace("\\", "/")))) is None:
            detail = f"{correction.place}: not among the labelled images"
            annotations.problems.append(Problem("missing", correction.image, detail))
            continue
        key = label_key(correction.label)
        if correction.label.isdigit() and key not in spelling:  # a spreadsheet saves 007 as 7
            key = next((known for known in spelling if known.lstrip("0") == key), key)
        label = spelling.setdefault(key, tidy(correction.label))
        labels = set(entry.labels)
        entry.labels = sorted(labels | {label} if correction.add else labels - {label})
        entry.ignored = [other for other in entry.ignored if other != label]
