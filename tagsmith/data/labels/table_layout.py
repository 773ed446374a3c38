"""Finding a table's header, and which columns hold the images, the tags and the split."""

import re
from dataclasses import dataclass
from typing import Self

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.data.images import is_image
from tagsmith.data.labels.grids import Grid, Row
from tagsmith.data.labels.names import ImageIndex
from tagsmith.data.labels.source import SPLIT_NAMES

IMAGE_HEADER = re.compile(
    r"(source|original)?(image|img|photo|picture|file)*(name|path|id|file|url)?s?"
)
TAG_HEADER = re.compile(
    r"(?:image|photo|my)?(tag|label|keyword|class|categor|subject|target)"
    r"(?:y|name|(s|es|ies|list|names))?\d*"
)
TICKS = {
    **dict.fromkeys(("1", "1.0", "1.00", "1,0", "1,00", "true", "yes", "y", "x", "✓", "✔"), True),
    **dict.fromkeys(("", "0", "0.0", "0.00", "0,0", "0,00", "false", "no", "n", "-"), False),
}
SAMPLE = 2000


def plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).casefold()


@dataclass(frozen=True)
class Table:
    name: str
    header: Row | None
    rows: list[Row]
    image_column: int

    @classmethod
    def best_of(cls, grids: list[Grid], index: ImageIndex, name: str, wanted: str | None) -> Self:
        """The reading of a file under which most rows name an image."""
        fits = [_image_columns(grid, index) for grid in grids]
        sheets = [g.sheet for g, fit in zip(grids, fits, strict=True) if g.sheet and max(fit)[0]]
        if len(sheets) > 1:
            raise TagsmithError(
                f"{name}: sheets {listing(sheets)} list images; choose with --sheet"
            )

        def merit(number: int) -> tuple[object, ...]:
            grid = grids[number]
            split_rows = sum(len(row.cells) > 1 for row in grid.rows[:SAMPLE])
            return max(fits[number]), grid.error is None, split_rows

        best = max(range(len(grids)), key=merit)
        grid, fit = grids[best], fits[best]
        if grid.error or not grid.rows:
            raise TagsmithError(f"{name} {grid.error or 'is empty'}")
        column = fit.index(max(fit))
        if wanted:
            header = next((r for r in grid.rows[:50] if plain(wanted) in map(plain, r.cells)), None)
            column = cls(name, header or grid.rows[0], [], 0).column(wanted)
        else:
            header = _find_header(grid.rows, column, index)
        rows = [
            row
            for row in grid.rows
            if header is None or (row.number > header.number and row.cells != header.cells)
        ]
        return cls(name, header, rows, column)

    def title(self, column: int) -> str:
        return self.header[column] if self.header else ""

    def column(self, title: str) -> int:
        titles = self.header.cells if self.header else []
        if plain(title) not in map(plain, titles):
            raise TagsmithError(f"{self.name} has no column {title!r}, only {listing(titles, 20)}")
        return titles.index(title) if title in titles else [*map(plain, titles)].index(plain(title))

    def values(self, column: int) -> list[str]:
        return [row[column] for row in self.rows]

    def split_column(self) -> int | None:
        for column in self._others():
            values = {value.casefold() for value in self.values(column)} - {""}
            titled = plain(self.title(column)) in ("split", "set", "subset", "partition")
            if titled and values and values <= SPLIT_NAMES.keys():
                return column
        return None

    def label_columns(self, wanted: list[str] | None) -> tuple[list[int], bool]:
        """The columns with the labels, and whether each is one label, ticked or not."""
        split = self.split_column()
        others = [column for column in self._others() if column != split]
        if self.header is None:
            return others, False
        if wanted:
            chosen = [self.column(title) for title in wanted]
            return chosen, chosen == self._ticked(chosen) and not self._tag_columns(chosen)
        ticked = self._ticked(others)
        tags = self._tag_columns([c for c in others if c not in ticked or len(ticked) == 1])
        filled = [column for column in others if any(self.values(column))]
        if len({self._tag_word(column) for column in tags}) == 1:
            return tags, False
        if not tags and ticked and (len(ticked) > 1 or filled == ticked):
            return ticked, True
        if not tags and len(filled) == 1:
            return filled, False
        raise TagsmithError(
            f"{self.name}: can't tell which column holds the tags; name it with --label-column "
            f"({listing((self.title(column) for column in tags or others), 10) or 'none is left'})"
        )

    def _others(self) -> list[int]:
        rows = [self.header] if self.header else self.rows
        columns = range(max(len(row.cells) for row in rows))
        return [c for c in columns if c != self.image_column and (self.title(c) or not self.header)]

    def _tag_word(self, column: int) -> str | None:
        match = TAG_HEADER.fullmatch(plain(self.title(column)))
        return match[1] if match else None

    def _tag_columns(self, columns: list[int]) -> list[int]:
        return [column for column in columns if self._tag_word(column)]

    def _ticked(self, columns: list[int]) -> list[int]:
        """Columns that mostly hold ticks. The odd other value is then an error, not text."""

        def ticks(column: int) -> bool:
            values = [value.casefold() for value in self.values(column) if value]
            return 2 * sum(value in TICKS for value in values) > len(values)

        return [column for column in columns if ticks(column)]

    def implies_lists(self, columns: list[int]) -> bool | None:
        """Whether the headers say that a cell holds several tags, one, or neither."""
        match = TAG_HEADER.fullmatch(plain(self.title(columns[0])))
        if len(columns) > 1:
            return False
        return bool(match[2]) if match else None


def _image_columns(grid: Grid, index: ImageIndex) -> list[tuple[int, int, bool]]:
    """For each column, the evidence that it names the images."""
    rows = grid.rows[:: len(grid.rows) // SAMPLE + 1]
    evidence = []
    for column in range(max((len(row.cells) for row in rows), default=1)):
        values = {row[column] for row in rows} - {""}
        titled = any(_is_image_header(row[column]) for row in grid.rows[:5])
        known = sum(map(index.knows, values))
        # Row numbers can match images called 1.jpg and 2.jpg, so a title or extensions weigh more.
        extensions = sum(map(is_image, values))
        evidence.append((known * (1 + titled + 2 * bool(extensions)), extensions, titled))
    return evidence


def _is_image_header(cell: str) -> bool:
    return bool(plain(cell) and IMAGE_HEADER.fullmatch(plain(cell)))


def _find_header(rows: list[Row], column: int, index: ImageIndex) -> Row | None:
    """The last row above the images that looks like a header. Titles may stand above it."""
    above = []
    for row in rows:
        if is_image(row[column]) or (
            index.knows(row[column]) and not _is_image_header(row[column])
        ):
            break
        above.append(row)
    titled = [row for row in above if _is_image_header(row[column]) and len(row.cells) > 1]
    wordy = [row for row in above if len(row.cells) > 1 and not re.search(r"\d", row[column])]
    return titled[-1] if titled else max(reversed(wordy), key=lambda r: len(r.cells), default=None)
