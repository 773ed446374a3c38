"""Tables: a list of tags in a cell, one row a tag, or a column of ticks for each label."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.labels.annotations import Entry, Problem, Unlisted
from tagsmith.labels.source import LabelSource
from tagsmith.labels.tables.grids import DELIMITED, JSON_LINES, SPREADSHEETS, Row, candidate_grids
from tagsmith.labels.tables.layout import Table, number, yes_or_no
from tagsmith.labels.tables.tag_lists import NONE, choose_separator, split_cell

UNLISTED: Unlisted = "unknown"

SUFFIXES = (*DELIMITED, *SPREADSHEETS, *JSON_LINES)
OUR_HEADER = ["path", "tags", "scores", "error"]
OUR_JSON = re.compile(r'{"path": .*"(tags": {|error": ")')


def _files(source: LabelSource) -> list[Path]:
    if source.path.is_dir():
        return [path for path in source.files(*SUFFIXES) if _may_hold_labels(source, path)]
    return [source.path] if source.options.format or source.files(*SUFFIXES, ".txt") else []


def _may_hold_labels(source: LabelSource, path: Path) -> bool:
    """Not a table that names no image, and not what `tagsmith tag` wrote."""
    if path.suffix.lower() in JSON_LINES and OUR_JSON.match(source.text(path)):
        return False
    grids = [grid.rows[:2000] for grid in candidate_grids(path, source.options) if grid.rows]
    ours = any(rows[0].cells == OUR_HEADER for rows in grids)
    cells = (cell for rows in grids for row in rows for cell in row.cells)
    return not ours and any(map(source.index.knows, cells))


def recognises(source: LabelSource) -> bool:
    return bool(_files(source))


def read(source: LabelSource) -> list[Entry]:
    files = _files(source)
    if len({path.parent for path in files}) < len(files):
        raise TagsmithError(
            f"{source.path} holds several tables ({listing(map(source.name, files))}); "
            "name one with --labels"
        )
    return [entry for path in files for entry in _read_file(source, path)]


def _read_file(source: LabelSource, path: Path) -> list[Entry]:
    options = source.options
    grids = candidate_grids(path, options)
    table = Table.best_of(grids, source.index, source.name(path), options.image_column)
    if not table.rows:
        return []
    columns, ticked = table.label_columns(options.label_columns)
    if not columns:
        raise TagsmithError(
            f"{table.name} has one column, but needs image names and their tags; "
            "for a bare list of words, use --words, or `tagsmith zero-shot`"
        )
    if ticked:
        if path.name == "_classes.csv":  # Roboflow's column for images with no class
            columns = [column for column in columns if table.title(column) != "Unlabeled"]
        source.notes.append(f"a column of ticks for each of {len(columns)} labels")
        said, row_per_tag = _ticked_labels(source, table, columns), False
    else:
        tags, row_per_tag = _listed_labels(source, table, columns)
        said = [_with_verdict(table, *pair) for pair in zip(table.rows, tags, strict=True)]

    entries: list[Entry] = []
    first: dict[str, Entry] = {}
    for row, entry, split in zip(table.rows, said, table.splits(), strict=True):
        image, place = row[table.image_column], f"{table.name} line {row.number}"
        if not image:
            source.problems.append(Problem("missing", place, "the row names no image"))
        elif row_per_tag and image in first and not set(entry.labels) & set(first[image].labels):
            first[image].absorb(entry)
        else:
            entries.append(
                replace(entry, image=source.beside(path, image), split=split, place=place)
            )
            first.setdefault(image, entries[-1])
    return entries


def _ticked_labels(source: LabelSource, table: Table, columns: list[int]) -> list[Entry]:
    """A blank is a no among ticks alone, but unknown in a table that writes its noes out."""
    for row in table.rows:
        _refuse_extra_cells(table, row)
        if odd := [column for column in columns if yes_or_no(row[column]) is None]:
            raise TagsmithError(
                f"{table.name} line {row.number}: {row[odd[0]]!r} under {table.title(odd[0])!r} is "
                "neither 0 nor 1; mend it, or name the columns to read with --label-column"
            )
    rows = [{table.title(column): row[column] for column in columns} for row in table.rows]
    written = {cell for row in rows if any(row.values()) for cell in row.values()}
    if {0, -1} <= set(map(number, written)):
        raise TagsmithError(
            f"{table.name} has both 0 and -1, and either could mean unknown; "
            "leave the unknown cells blank"
        )
    partial = "" in written and any(cell and not yes_or_no(cell) for cell in written)
    source.unlisted = "unknown" if partial or source.unlisted == "unknown" else "no"
    return [
        Entry(
            "",
            [word for word, cell in row.items() if yes_or_no(cell)],
            denied=[word for word, cell in row.items() if partial and cell and not yes_or_no(cell)],
            listed=any(row.values()),
        )
        for row in rows
    ]


def _with_verdict(table: Table, row: Row, tags: list[str]) -> Entry:
    """Open Images also lists the labels that were found to be absent, at a confidence of 0."""
    titles = table.header.cells if table.header else []
    if "Confidence" in titles and number(row[titles.index("Confidence")]) == 0:
        return Entry("", [], denied=tags)
    return Entry("", tags, listed=bool(tags))


def _listed_labels(
    source: LabelSource, table: Table, columns: list[int]
) -> tuple[list[list[str]], bool]:
    """Each row's labels, and whether the table has a row for each tag."""
    cells = [_tag_cells(table, row, columns) for row in table.rows]
    rows_of = Counter(table.values(table.image_column))
    plural = table.implies_lists(columns)
    if 5 * sum(count > 1 for count in rows_of.values()) > len(rows_of) or max(map(len, cells)) > 1:
        plural = False
    elif plural is False and len(rows_of) == len(cells):
        plural = None  # `label` heads lists as often as single tags
    titles = listing(repr(table.title(column) or column + 1) for column in columns)
    separator = source.options.separator or choose_separator(
        (cell for row in cells for cell in row), plural, f"{table.name} column {titles}"
    )
    how = "one to a cell" if separator == NONE else f"separated by {separator!r}"
    source.notes.append(f"tags in column {titles}, {how}")
    tags = [[tag for cell in row for tag in split_cell(cell, separator)] for row in cells]
    return tags, max(map(len, tags)) <= 1


def _tag_cells(table: Table, row: Row, columns: list[int]) -> list[str]:
    if table.header and len(table.header.cells) - 1 not in columns:
        _refuse_extra_cells(table, row)
    # A list typed without quotes, or spread by Text to Columns, runs on under blank headers.
    after = range(max(columns) + 1, len(row.cells)) if table.header else range(0)
    spill = takewhile(lambda c: not table.title(c) and c != table.image_column, after)
    return [row[column] for column in (*columns, *spill)]


def _refuse_extra_cells(table: Table, row: Row) -> None:
    if table.header and len(row.cells) > len(table.header.cells):
        raise TagsmithError(
            f"{table.name} line {row.number} has more cells than the header; "
            "put quotes around a list of tags"
        )
