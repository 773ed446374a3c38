"""Finding a table's header, and which columns hold the images, the tags and the split."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.labels.image_names import ImageIndex, split_named
from tagsmith.labels.tables.grids import Grid, Row
from tagsmith.photos.walking import is_image

IMAGE_HEADER = re.compile(
    r"(source|original)?(image|img|photo|picture|file)*(name|path|id|file|url)?s?"
)
TAG_HEADER = re.compile(
    r"(?:image|photo|my)?(tag|label|keyword|class|categor|subject|target)"
    r"(?:y|name|(s|es|ies|list|names|terms|headings))?\d*"
)
NOT_LABELS = re.compile(
    r"id|index|unnamed\d*|width|height|size|date|year|notes?|comments?|title|description|url"
)
TICKS = {
    **dict.fromkeys(("true", "yes", "y", "x", "✓", "✔"), True),
    **dict.fromkeys(("", "false", "no", "n", "-"), False),
}
MANY_TICKED = 5
SAMPLE = 2000


@lru_cache(1024)
def number(cell: str) -> float | None:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def yes_or_no(cell: str) -> bool | None:
    """Whether a cell says yes or no, or None if it says something else."""
    return {-1.0: False, 0.0: False, 1.0: True, None: TICKS.get(cell.casefold())}.get(number(cell))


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

        def merit(choice: int) -> tuple[object, ...]:
            grid = grids[choice]
            split_rows = sum(len(row.cells) > 1 for row in grid.rows[:SAMPLE])
            return max(fits[choice]), grid.error is None, split_rows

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

    def splits(self) -> list[str | None]:
        """Each row's split, if a column gives them."""
        for column in self._split_columns():
            for row in self.rows:
                if row[column] and not split_named(row[column]):
                    raise TagsmithError(
                        f"{self.name} line {row.number}: {row[column]!r} is no split; "
                        "write train, val or test"
                    )
            return [split_named(value) for value in self.values(column)]
        return [None] * len(self.rows)

    def label_columns(self, wanted: list[str] | None) -> tuple[list[int], bool]:
        """The columns with the labels, and whether each is one label, ticked or not."""
        others = [column for column in self._others() if column not in self._split_columns()]
        if self.header is None:
            if 0 < len(self._mostly(number, others)) < len(others):
                raise TagsmithError(f"{self.name} mixes numbers and text; add a header with `tags`")
            return others, False
        if wanted:
            others = [self.column(title) for title in wanted]
        ticked = self._mostly(yes_or_no, others)
        tags = self._tag_columns([c for c in others if c not in ticked or len(ticked) == 1])
        filled = [column for column in others if any(self.values(column))]
        if wanted:
            return others, bool(ticked) and filled == ticked and not tags
        if len({self._tag_word(column) for column in tags}) == 1:
            return tags, False
        filled = [
            c for c in filled if c in ticked or not NOT_LABELS.fullmatch(plain(self.title(c)))
        ]
        # A few yes/no columns beside a column of text may be housekeeping, such as `Scanned`.
        numbers = self._mostly(number, filled)
        text = [column for column in filled if column not in ticked + numbers]
        if not tags and ticked and (not text or len(ticked) >= MANY_TICKED):
            return sorted({*ticked, *numbers}), True
        if not tags and len(filled) == 1:
            return filled, False
        raise TagsmithError(
            f"{self.name}: can't tell which column holds the tags; name it with --label-column "
            f"({listing((self.title(column) for column in tags or others), 10) or 'none is left'})"
        )

    def _split_columns(self) -> list[int]:
        titles = ("split", "set", "subset", "partition")
        return self._mostly(
            split_named, [c for c in self._others() if plain(self.title(c)) in titles]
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

    def _mostly(self, parse: Callable[[str], object], columns: list[int]) -> list[int]:
        """The columns in which most values parse. The odd other value is then an error."""

        def parses(column: int) -> bool:
            values = Counter(filter(None, self.values(column)))
            good = sum(count for value, count in values.items() if parse(value) is not None)
            return 2 * good > values.total()

        return [column for column in columns if parses(column)]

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
    """The row above the images that looks most like a header. Titles may stand above it."""
    above = []
    for row in rows:
        if is_image(row[column]) or (
            index.knows(row[column]) and not _is_image_header(row[column])
        ):
            break
        above.append(row)
    wide = [row for row in above if len(row.cells) > 1]
    titled = [row for row in wide if _is_image_header(row[column])]
    tagged = [row for row in wide if any(TAG_HEADER.fullmatch(plain(c)) for c in row.cells)]
    wordy = [row for row in wide if not re.search(r"\d", row[column])]
    return max(titled or tagged or wordy, key=lambda row: len(row.cells), default=None)
