"""Merging label tables by photo, where git would merge them by line.

Rows that need no change keep their text, so a merge reformats nothing.
"""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from tagsmith.merging.values import ClashError, Keep, Versions, merged_items, merged_value
from tagsmith.photos.kinds import is_image

Cells = tuple[str, ...]


def merged_json_lines(texts: Versions[str], name: str, keep: Keep) -> str:
    def photo_of(line: str) -> str:
        row = json.loads(line)
        return _photo_among(row.values() if isinstance(row, dict) else [line])

    def merged_row(lines: Versions[str]) -> str:
        place = f"{name}, {photo_of(lines.ours)}"
        row = merged_value(lines.map(json.loads), place, keep, is_set=lambda _: True)
        return json.dumps(row, ensure_ascii=False)

    lines = texts.map(lambda text: [line.rstrip() for line in text.split("\n") if line.strip()])
    return "".join(f"{line}\n" for line in _merged_rows(lines, photo_of, merged_row))


def merged_table(texts: Versions[str], name: str, keep: Keep) -> str:
    tables = texts.map(_Table.of)
    rows = _with_all_columns(tables.map(lambda table: table.rows), name)

    def merged_row(row: Versions[Cells]) -> Cells:
        width = max(map(len, row))
        cells = zip(*(side + ("",) * (width - len(side)) for side in row), strict=True)
        place = f"{name}, {_photo_among(row.ours)}"
        return tuple(
            _merged_cell(Versions(*cell), _column(rows, number), place, keep)
            for number, cell in enumerate(cells)
        )

    return "".join(map(tables.ours.line, _merged_rows(rows, _photo_among, merged_row)))


def _merged_rows[Row](
    rows: Versions[list[Row]],
    photo_of: Callable[[Row], str],
    merged_row: Callable[[Versions[Row]], Row],
) -> list[Row]:
    """In our order, and then the photos that only they have."""

    def by_photo(side: list[Row]) -> dict[str, list[Row]]:
        groups = defaultdict(list)
        for row in side:
            groups[photo_of(row)].append(row)
        return groups

    groups, changed = rows.map(by_photo), {}
    for photo in {**groups.ours, **groups.theirs}:
        own = Versions[Sequence[Row]](*(side.get(photo, []) for side in groups))
        if own.diverge and {len(side) for side in own} == {1}:
            changed[photo] = [merged_row(own.map(lambda side: side[0]))]
        elif own.theirs != own.base:
            changed[photo] = merged_items(own)
    merged, replaced = [], set(changed)
    for row in rows.ours:
        merged += changed.pop(photo, []) if (photo := photo_of(row)) in replaced else [row]
    return merged + [row for group in changed.values() for row in group]


def _photo_among(cells: Iterable[object]) -> str:
    """Names may lack their extension, and then come first."""
    texts = list(map(str, cells))
    return next((text for text in texts if is_image(text.strip())), texts[0] if texts else "")


def _with_all_columns(rows: Versions[list[Cells]], name: str) -> Versions[list[Cells]]:
    """A word that one side added as a column is blank in the other's rows."""
    headers = rows.map(lambda side: side[0] if side else ())
    if len(set(filter(None, headers))) < 2 or is_image(_photo_among(headers.ours)):
        return rows
    if any(len(set(h)) < len(h) or not set(headers.base) <= set(h) for h in headers):
        raise ClashError(f"{name}, and one renamed or removed a column")
    columns = tuple(merged_items(Versions[Sequence[str]](*headers)))

    def widened(side: list[Cells]) -> list[Cells]:
        named = (dict(zip(side[0], row, strict=False)) for row in side[1:])
        return [columns, *(tuple(row.get(column, "") for column in columns) for row in named)]

    return rows.map(widened)


def _column(rows: Versions[list[Cells]], number: int) -> Iterable[str]:
    return (row[number] for side in rows for row in side if number < len(row))


def _merged_cell(cell: Versions[str], column: Iterable[str], place: str, keep: Keep) -> str:
    """Lists of tags merge by tag."""
    if cell.diverge and not re.search(r'["\[\n]', "".join(cell)):
        marks = {mark for text in column for mark in re.findall(r"([;|,] ?)(?=[^\W\d])", text)}
        if mark := next((m for m in ("; ", ";", "| ", "|", ", ", ",") if m in marks), None):
            tags = cell.map(lambda text: [*filter(None, map(str.strip, text.split(mark[0])))])
            return mark.join(merged_items(Versions[Sequence[str]](*tags)))
    return cell.pick(place, keep)


@dataclass(frozen=True)
class _Table:
    rows: list[Cells]
    typed: dict[Cells, str]
    delimiter: str
    ending: str

    @classmethod
    def of(cls, text: str) -> Self:
        first = re.search(r"[,;\t|]", re.sub(r'"[^"]*"', "", text))
        lines, delimiter = io.StringIO(text, newline="").readlines(), first[0] if first else ","
        reader, rows, typed, start = csv.reader(lines, delimiter=delimiter), [], {}, 0
        for cells in map(tuple, reader):
            if any(cells):
                rows.append(cells)
                typed[cells] = "".join(lines[start : reader.line_num]).rstrip("\r\n")
            start = reader.line_num
        return cls(rows, typed, delimiter, "\r\n" if "\r\n" in text else "\n")

    def line(self, cells: Cells) -> str:
        if cells in self.typed:
            return self.typed[cells] + self.ending
        csv.writer(text := io.StringIO(), delimiter=self.delimiter).writerow(cells)
        return text.getvalue().removesuffix("\r\n") + self.ending
