"""Finding a table's header, its rows, and the column that names the images."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile, zip_longest
from typing import Self

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.labels.image_names import ImageIndex, split_named
from tagsmith.labels.links import image_names
from tagsmith.labels.tables.cells import NULLS, Content, content_of, number
from tagsmith.labels.tables.grids import Grid, Row
from tagsmith.labels.tables.titles import FOLDER, IMAGE, SPLIT, Title, plain
from tagsmith.photos.kinds import is_image

SAMPLE = 2000
NO_SPLIT = ("", "unassigned")
TOTALS = re.compile(r"(grand)?(totals?|sum|summe|count|gesamt|totalt)")


@dataclass(frozen=True, eq=False)
class Column:
    position: int
    title: Title
    rows: list[Row]

    def __str__(self) -> str:
        return repr(self.title.text or self.position + 1)

    @cached_property
    def cells(self) -> Counter[str]:
        return Counter(row[self.position] for row in self.rows)

    @cached_property
    def content(self) -> Content:
        if self.title.text and self.cells.keys() - {""} == {self.title.text}:
            return "ticks"  # forms tick a choice by repeating it
        return content_of(self.cells)


@dataclass(frozen=True)
class Table:
    name: str
    header: Row | None
    rows: list[Row]
    image_column: int
    code_page: str | None = None

    @classmethod
    def best_of(cls, grids: list[Grid], index: ImageIndex, name: str, wanted: str | None) -> Self:
        """The reading of a file under which most rows name an image."""
        grids = [grid.transposed() if _is_on_its_side(grid, index) else grid for grid in grids]
        fits = [_image_columns(grid, index) for grid in grids]
        sheets = [g.sheet for g, fit in zip(grids, fits, strict=True) if g.sheet and max(fit)[0]]
        if len(sheets) > 1:
            raise TagsmithError(
                f"{name}: sheets {listing(sheets)} list images; choose with --sheet"
            )

        def merit(choice: int) -> tuple[object, ...]:
            grid = grids[choice]
            split_rows = sum(len(row.cells) > 1 for row in grid.rows[:SAMPLE])
            return max(fits[choice]), grid.error is None, split_rows

        best = max(range(len(grids)), key=merit)
        grid, fit = grids[best], fits[best]
        if grid.error or not grid.rows:
            raise TagsmithError(f"{name} {grid.error or 'is empty'}")
        header = next(
            (r for r in grid.rows[:50] if wanted and _position(r, wanted) is not None), None
        )
        if wanted:
            named = cls(name, header or grid.rows[0], grid.rows, -1).column(wanted)
            column = named.position
        else:
            column = fit.index(max(fit))
        header = header or _find_header(grid.rows, column, index)
        header, rows = _below(header, grid.rows, column) if header else (None, grid.rows)
        rows = [row for row in rows if row[column] or not NULLS.issuperset(filter(None, row.cells))]
        if rows and TOTALS.fullmatch(plain(last := rows[-1][column])) and not index.knows(last):
            rows = rows[:-1]
        return cls(name, header, rows, column, grid.code_page)

    @cached_property
    def is_ours(self) -> bool:
        """Whether `tagsmith tag` wrote it. In JSON Lines, the scores are with the tags."""
        columns = {column.title.text.lower(): column for column in self._columns}
        if columns.keys() - {"error"} == {"path", "tags"}:
            return all(cell.startswith('{"') or cell in "{}" for cell in columns["tags"].cells)
        return columns.keys() >= {"path", "tags", "scores", "error"}

    @property
    def is_from_exiftool(self) -> bool:
        return self.title(self.image_column) == "SourceFile"

    def place(self, row: Row) -> str:
        return f"{self.name} line {row.number}"

    def title(self, position: int) -> str:
        return self.header[position] if self.header else ""

    @cached_property
    def _columns(self) -> list[Column]:
        width = max(len(row.cells) for row in (*self.rows, *filter(None, [self.header])))
        return [Column(p, Title(self.title(p)), self.rows) for p in range(width)]

    @cached_property
    def others(self) -> list[Column]:
        """The columns that may hold labels."""
        return [
            column
            for column in self._columns
            if column.position != self.image_column
            and column is not self._split_column
            and (column.title.text or not self.header)
        ]

    def column(self, name: str) -> Column:
        """By its title, or its number from 1."""
        if self.header and (position := _position(self.header, name)) is not None:
            return self._columns[position]
        if name.isdecimal() and 0 < int(name) <= len(self._columns):
            return self._columns[int(name) - 1]
        known = listing(self.header.cells, 20) if self.header else f"1 to {len(self._columns)}"
        raise TagsmithError(f"{self.name} has no column {name!r}, only {known}")

    def columns(self, name: str) -> list[Column]:
        """One column, or all those from `first..last`."""
        first, is_range, last = name.partition("..")
        if not (is_range and first and last) or (self.header and name in self.header.cells):
            return [self.column(name)]
        start, end = sorted(self.column(end).position for end in (first, last))
        return [column for column in self.others if start <= column.position <= end]

    def images(self, index: ImageIndex) -> list[list[str]]:
        """Each row's images. A column of folders counts if it agrees with where they are."""
        names = [image_names(row[self.image_column], index) for row in self.rows]
        for column in (column for column in self.others if column.title.says(FOLDER)):
            paths = [
                [f"{row[column.position]}/{name}" if name else "" for name in in_row]
                for row, in_row in zip(self.rows, names, strict=True)
            ]
            sample = [in_row[0] for in_row in paths[:: len(paths) // SAMPLE + 1]]
            if 2 * sum(_is_there(path, index) for path in sample) > len(sample):
                return paths
        return names

    def splits(self) -> list[str | None]:
        """Each row's split, if a column gives them."""
        if not (column := self._split_column):
            return [None] * len(self.rows)
        for row in self.rows:
            if (cell := row[column.position]).lower() not in NO_SPLIT and not split_named(cell):
                raise TagsmithError(
                    f"{self.place(row)}: {cell!r} is no split; write train, val or test"
                )
        return [split_named(row[column.position]) for row in self.rows]

    @cached_property
    def _split_column(self) -> Column | None:
        for column in self._columns:
            if not self.header:  # as for Google's AutoML; but `train` alone may be a word
                splits = {
                    split_named(cell) for cell in column.cells if cell.lower() not in NO_SPLIT
                }
                if len(splits) > 1 and None not in splits:
                    return column
            elif column.title.says(SPLIT):
                named = sum(count for cell, count in column.cells.items() if split_named(cell))
                if 2 * named > len(self.rows) - column.cells[""]:
                    return column
        return None

    def refuse_extra_cells(self) -> None:
        for row in self.rows:
            if self.header and len(row.cells) > len(self.header.cells):
                raise TagsmithError(
                    f"{self.place(row)} has more cells than the header; "
                    "put quotes around a list of tags"
                )


def names_an_image(cell: str, index: ImageIndex) -> bool:
    return any(map(index.knows, image_names(cell, index)))


def _is_there(path: str, index: ImageIndex) -> bool:
    try:
        return index.find(path) is not None
    except TagsmithError:  # the folder doesn't tell its namesakes apart
        return False


def _position(header: Row, title: str) -> int | None:
    if title in header.cells:
        return header.cells.index(title)
    titles = [plain(cell) for cell in header.cells]
    return titles.index(plain(title)) if plain(title) and plain(title) in titles else None


def _is_on_its_side(grid: Grid, index: ImageIndex) -> bool:
    """Whether the images run along the top, with a row for each word."""
    top, *rest = grid.rows[:20] or [Row(0, [])]
    images = sum(is_image(cell) and index.knows(cell) for cell in top.cells[:SAMPLE])
    below = (cell for row in rest for cell in row.cells)
    return images > 1 and bool(rest) and not any(map(is_image, below))


def _image_columns(grid: Grid, index: ImageIndex) -> list[tuple[int, int, bool]]:
    """For each column, the evidence that it names the images."""
    rows = grid.rows[:: len(grid.rows) // SAMPLE + 1]
    evidence = []
    for position, cells in enumerate(zip_longest(*(row.cells for row in rows), fillvalue="")):
        names = {name for cell in set(cells) - {""} for name in image_names(cell, index)}
        titled = any(_is_image_title(row[position]) for row in grid.rows[:5])
        known = sum(map(index.knows, names))
        # Row numbers can match images called 1.jpg and 2.jpg, so a title or extensions weigh more.
        extensions = sum(map(is_image, names))
        evidence.append((known * (1 + titled + 2 * bool(extensions)), extensions, titled))
    return evidence or [(0, 0, False)]


def _is_image_title(cell: str) -> bool:
    return bool(plain(cell) and IMAGE.fullmatch(plain(cell)))


def _find_header(rows: list[Row], column: int, index: ImageIndex) -> Row | None:
    """The row above the images that looks most like a header. Titles may stand above it."""

    def is_above(row: Row) -> bool:
        cell = row[column]
        return _is_image_title(cell) or not (is_image(cell) or names_an_image(cell, index))

    wide = [row for row in takewhile(is_above, rows) if len(row.cells) > 1]
    titled = [row for row in wide if _is_image_title(row[column])]
    tagged = [row for row in wide if any(Title(cell).tag_word for cell in row.cells)]
    wordy = [row for row in wide if not re.search(r"\d", row[column])]
    return max(titled or tagged or wordy, key=lambda row: len(row.cells), default=None)


def _below(header: Row, rows: list[Row], column: int) -> tuple[Row, list[Row]]:
    """The header with any second row of titles, and the rows under it."""
    rows = [row for row in rows if row.number > header.number and row.cells != header.cells]
    if rows and rows[0][column] in ("", header[column]):
        pairs = list(zip_longest(header.cells, rows[0].cells, fillvalue=""))
        # `Animals` spans `cat` and `dog`, and leaves a gap above the second.
        if any(lower and not upper for upper, lower in pairs[column + 1 :]):
            return Row(rows[0].number, [lower or upper for upper, lower in pairs]), rows[1:]
    if column == 0 and _lacks_a_first_title(header, rows):
        return Row(header.number, ["", *header.cells]), rows
    return header, rows


def _lacks_a_first_title(header: Row, rows: list[Row]) -> bool:
    """R gives its rows' names no cell in the header."""
    return not _is_image_title(header[0]) and all(
        len(row.cells) == len(header.cells) + 1 and None not in map(number, row.cells[1:])
        for row in rows[:SAMPLE]
    )
