"""Tables: a list of tags in a cell, one row a tag, or a column of ticks for each label."""

from dataclasses import replace
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.labels import corrections
from tagsmith.labels.annotations import Entry, Problem, Unlisted
from tagsmith.labels.source import LabelSource
from tagsmith.labels.tables.columns import label_columns, verdict_columns
from tagsmith.labels.tables.grids import DELIMITED, JSON_LINES, SPREADSHEETS, candidate_grids
from tagsmith.labels.tables.layout import SAMPLE, Table, names_an_image
from tagsmith.labels.tables.tag_lists import read_lists
from tagsmith.labels.tables.ticks import read_ticks

UNLISTED: Unlisted = "unknown"

SUFFIXES = (*DELIMITED, *SPREADSHEETS, *JSON_LINES)


def recognises(source: LabelSource) -> bool:
    return bool(_files(source))


def read(source: LabelSource) -> list[Entry]:
    files = _files(source) if source.path.is_dir() else [source.path]
    if len({path.parent for path in files}) < len(files):
        raise TagsmithError(
            f"{source.path} holds several tables ({listing(map(source.name, files))}); "
            "give --labels for each one to read"
        )
    return [entry for path in files for entry in _read_file(source, path)]


def _files(source: LabelSource) -> list[Path]:
    if source.path.is_dir():
        return [path for path in source.files(*SUFFIXES) if _may_hold_labels(source, path)]
    return source.files(*SUFFIXES)


def _may_hold_labels(source: LabelSource, path: Path) -> bool:
    """Not a table that names no image, and not one that tagsmith wrote."""
    grids = candidate_grids(path, source.options)
    for grid in grids:
        cells = (cell for row in grid.rows[:SAMPLE] for cell in row.cells)
        if any(names_an_image(cell, source.index) for cell in cells):
            table = Table(path.name, grid.rows[0], grid.rows[1:], 0)
            return not (table.is_ours or _is_the_audit(table))
    return False


def _is_the_audit(table: Table) -> bool:
    return bool(table.header and set(corrections.COLUMNS) <= set(table.header.cells))


def _read_file(source: LabelSource, path: Path) -> list[Entry]:
    grids = candidate_grids(path, source.options)
    table = Table.best_of(grids, source.index, source.name(path), source.options.image_column)
    source.code_pages.add(table.code_page)
    if _is_the_audit(table):
        raise TagsmithError(
            f"{table.name} holds suggestions, not labels; put it in the project's corrections/"
        )
    if table.is_ours:
        table = _without_errors(source, table)
    if not table.rows:
        return []
    said = _said(source, table)
    row_per_tag = all(len(entry.labels) + len(entry.denied) <= 1 for entry in said)

    entries: list[Entry] = []
    first: dict[str, Entry] = {}
    seen = set()
    rows = zip(table.rows, table.images(source.index), said, table.splits(), strict=True)
    for row, images, entry, split in rows:
        # An image has a row for each tag or box. Only a whole row is a repeat.
        is_new = row_per_tag and tuple(row.cells) not in seen
        seen.add(tuple(row.cells) if row_per_tag else ())
        for image in images:
            if not image:
                source.problems.append(
                    Problem("missing", table.place(row), "the row names no image")
                )
            elif is_new and image in first and split in (None, first[image].split):
                first[image].absorb(entry)
            else:
                nearby = source.beside(path, image)
                entries.append(replace(entry, image=nearby, split=split, place=table.place(row)))
                first.setdefault(image, entries[-1])
    return entries


def _without_errors(source: LabelSource, table: Table) -> Table:
    """A photo that `tagsmith tag` skipped has no tags, which doesn't mean that none apply."""
    errors = [column.position for column in table.others if column.title.name == "error"]
    rows = []
    for row in table.rows:
        if errors and (error := row[errors[0]]):
            detail = f"{table.place(row)} says that it was skipped: {error}"
            source.problems.append(Problem("unreadable", row[table.image_column], detail))
        else:
            rows.append(row)
    return replace(table, rows=rows)


def _said(source: LabelSource, table: Table) -> list[Entry]:
    """What each row says, before its image is looked for."""
    columns = label_columns(table, source.options.label_columns)
    lists, ticks = columns.lists, columns.ticks
    if table.name.endswith("_classes.csv"):  # Roboflow has a column for images with no class
        ticks = [column for column in ticks if column.title.text != "Unlabeled"]
    entries = (
        read_lists(source, table, lists)
        if lists
        else [Entry("", [], listed=False) for _ in table.rows]
    )
    if ticks:
        source.notes.append(f"a column of ticks for each of {len(ticks)} labels")
        ticked, unlisted = read_ticks(table, ticks, source.options.min_score, alone=not lists)
        source.unlisted = "unknown" if source.unlisted == "unknown" else unlisted
        for entry, more in zip(entries, ticked, strict=True):
            entry.absorb(more)
    else:
        source.unlisted = "unknown"
    used = {*lists, *columns.ticks, *verdict_columns(table, lists).values()}
    if rest := [c for c in table.others if c not in used and c.content != "nothing"]:
        source.notes.append(f"passed over column {listing(rest, 10)}")
    return entries
