"""Reading columns whose titles are words, and whose cells say whether each applies."""

from collections.abc import Collection

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.spreadsheet import from_text
from tagsmith.labels.tables.cells import CHECK_MARKS, CROSSES, is_unsure, number, yes_or_no
from tagsmith.labels.tables.layout import Column, Table


def read_ticks(
    table: Table, columns: list[Column], min_score: float | None, alone: bool
) -> tuple[list[Entry], Unlisted]:
    """An entry for each row. Unless the ticks are `alone` and complete, their noes are listed.

    A blank is a no among ticks alone, but unknown in a table that writes its noes out.
    """
    table.refuse_extra_cells()
    meanings = _meanings(table, columns, min_score)
    words = [from_text(column.title.text) for column in columns]
    rows = [[row[column.position] for column in columns] for row in table.rows]
    written = {cell for cells in rows if any(cells) for cell in cells}
    meanings[""] = None if any(meanings[cell] is False for cell in written - {""}) else False
    complete = alone and all(meanings[cell] is not None for cell in written)

    def entry(cells: list[str]) -> Entry:
        if not any(cells):
            return Entry("", [], listed=False)
        said = [(word, meanings[cell]) for word, cell in zip(words, cells, strict=True)]
        denied = [] if complete else [word for word, applies in said if applies is False]
        return Entry("", [word for word, applies in said if applies], denied=denied)

    return list(map(entry, rows)), "no" if complete else "unknown"


def _meanings(
    table: Table, columns: list[Column], min_score: float | None
) -> dict[str, bool | None]:
    """Yes, no or unknown, for each thing that the table writes in a cell."""
    meanings: dict[str, bool | None] = {}
    for column in columns:
        for cell in filter(None, column.cells):
            if min_score is not None and (score := number(cell)) is not None:
                meanings[cell] = score >= min_score
            elif (applies := yes_or_no(from_text(cell))) is not None or is_unsure(cell):
                meanings[cell] = applies
            elif cell == column.title.text:
                meanings[cell] = True
            else:
                raise _neither(table, column, cell)
    if min_score is not None:
        return meanings
    return meanings | _by_company(table, meanings, has_yes=any(meanings.values()))


def _by_company(table: Table, cells: Collection[str], has_yes: bool) -> dict[str, bool]:
    """The marks whose meaning depends on which others are used."""
    if {0, -1} <= set(map(number, cells)):
        if has_yes:
            raise TagsmithError(
                f"{table.name} has both 0 and -1, and either could mean unknown; "
                "leave the unknown cells blank"
            )
        return {cell: True for cell in cells if number(cell) == -1}  # as Access writes yes
    if not CHECK_MARKS.isdisjoint(cells):
        return {"x": False, "X": False}
    return {} if has_yes else dict.fromkeys(CROSSES, True)


def _neither(table: Table, column: Column, cell: str) -> TagsmithError:
    row = next(row for row in table.rows if row[column.position] == cell)
    remedy = (
        "mend it" if number(cell) is None else "say from what number it is a yes with --min-score"
    )
    return TagsmithError(
        f"{table.place(row)}: {cell!r} under {column} is neither 0 nor 1; "
        f"{remedy}, or name the columns to read with --label-column"
    )
