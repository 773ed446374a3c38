"""Reading a CSV, TSV, spreadsheet, JSON or Parquet file as rows of text."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, Self

from tagsmith.core.errors import TagsmithError
from tagsmith.core.text import read_bytes, read_decoded
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.tables.titles import Title
from tagsmith.photos.kinds import is_image

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
JSON_LINES = (".jsonl", ".ndjson")
DELIMITED = (".csv", ".tsv", ".tab")
RULE = re.compile(r"[-+=|: ]{3,}|\(\d+ rows?\)")  # drawn by Markdown and SQL shells
FENCE = re.compile(r"\A```\w*|```\s*\Z")  # around a table that was copied from a chat
NAME_THEN_TAGS = re.compile(r"(.*?\.[A-Za-z]\w{2,3}):? +(.*)")


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    """One way to read a file. Cells are stripped, and blank rows and trailing cells are gone."""

    rows: list[Row]
    sheet: str | None = None
    error: str | None = None
    code_page: str | None = None

    def transposed(self) -> Self:
        columns = zip_longest(*(row.cells for row in self.rows), fillvalue="")
        return replace(self, rows=list(_rows(enumerate(columns, start=1))))


def candidate_grids(path: Path, options: LabelOptions) -> list[Grid]:
    """A grid for each sheet or likely delimiter. The caller knows which makes sense."""
    suffix = path.suffix.lower()
    if suffix in SPREADSHEETS:
        return _sheets(path, options.sheet)
    if suffix == ".parquet":
        return [_parquet(path)]
    text, code_page = read_decoded(path, options.encoding)
    text = FENCE.sub("", text)
    if suffix in (".json", *JSON_LINES) or re.match(r'\s*(\[\s*)?{\s*"', text):
        grids = [_json(path, text)]
    else:
        grids = _splittings(text.rstrip("\x1a"))  # the mark with which DOS ended a file
        if suffix == ".txt":
            grids.append(_names_then_tags(text))
    return [replace(grid, code_page=code_page) for grid in grids]


def _splittings(text: str) -> list[Grid]:
    if hint := re.match(r'"?sep=([^"\s]|\t)"?\r?\n', text):  # a first line that Excel understands
        return [_delimited("\n" + text[hint.end() :], hint[1])]
    grids = [_delimited(text, delimiter) for delimiter in "\t,;|" if delimiter in text]
    if "\t" in text and grids[0].error:  # in many TSV files, a quote is just a character
        grids[0] = Grid(list(_rows((n, line.split("\t")) for n, line in _lines(text))))
    return grids or [_delimited(text, ",")]


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(re.split(r"\r\n|\r|\n", text), start=1)


def _rows(numbered: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for number, raw in numbered:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not all(RULE.fullmatch(cell) for cell in cells if cell):
            yield Row(number, cells)


def _names_then_tags(text: str) -> Grid:
    """Lines such as `a.jpg: sea, sun`."""
    matches = ((number, line, NAME_THEN_TAGS.match(line)) for number, line in _lines(text))
    return Grid(list(_rows((n, m.groups() if m else [line.rstrip(":")]) for n, line, m in matches)))


def _delimited(text: str, delimiter: str) -> Grid:
    # Spaces after a closing quote would otherwise look like a quote that was left open.
    text = re.sub(rf'" +(?={re.escape(delimiter)}|\r|\n|$)', '"', text)
    lines = io.StringIO(text, newline="")
    rows: list[Row] = []
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        rows.extend(_rows((reader.line_num, _unwrapped(cells, delimiter)) for cells in reader))
    except csv.Error as error:
        line = rows[-1].number + 1 if rows else 1
        return Grid(rows, error=f"line {line} has a stray or unclosed quote ({error})")
    return Grid(rows)


def _unwrapped(cells: list[str], delimiter: str) -> list[str]:
    """A spreadsheet that expected another delimiter saves a whole line as one quoted cell."""
    if len(cells) == 1 and delimiter in cells[0] and not is_image(cells[0]):
        return next(csv.reader([" ".join(cells[0].splitlines())], delimiter=delimiter), [])
    return cells


def _sheets(path: Path, wanted: str | None) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        if wanted and wanted not in book.sheet_names:
            raise TagsmithError(f"{path} has no sheet {wanted!r}, only {book.sheet_names}")
        has_merges = path.suffix.lower() != ".ods"  # calamine can't list that format's
        grids = []
        for name in [wanted] if wanted else book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
            cells = [list(map(_as_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            # A cell that is merged down several rows belongs to each of them.
            for (top, left), (bottom, _) in sheet.merged_cell_ranges if has_merges else []:
                for row in cells[top + 1 : bottom + 1]:
                    row[left : left + 1] = cells[top][left : left + 1]
            grids.append(Grid(list(_rows(enumerate(cells, start=1))), name))
    except CalamineError as error:
        raise TagsmithError(f"{path} can't be read as a spreadsheet: {error}") from error
    return grids or [Grid([])]


def _parquet(path: Path) -> Grid:
    from pyarrow import ArrowException, BufferReader, parquet

    content = BufferReader(read_bytes(path))
    try:
        return _records(enumerate(parquet.read_table(content).to_pylist(), start=1))
    except (ArrowException, OSError, ValueError) as error:
        raise TagsmithError(f"{path} can't be read as Parquet: {error}") from error


def _json(path: Path, text: str) -> Grid:
    """Objects, a line each or in a list, or one object from images' names to their tags."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        if path.suffix.lower() == ".json" and not re.match(r"\s*{.*}\s*[\r\n]", text):
            raise TagsmithError(f"{path} is not valid JSON: {error}") from error
        return _records((n, _json_line(path, n, line)) for n, line in _lines(text) if line.strip())
    if isinstance(document, dict):
        document = _listed(document)
    if not isinstance(document, list) or not all(isinstance(item, dict) for item in document):
        raise TagsmithError(
            f"{path} is not a list of JSON objects, each with an image and its tags"
        )
    return _records(enumerate(document, start=1))


def _json_line(path: Path, number: int, line: str) -> dict[str, Any]:
    try:
        return {**json.loads(line)}
    except (ValueError, RecursionError, TypeError) as error:
        raise TagsmithError(f"{path} line {number} is not one JSON object") from error


def _listed(document: dict[str, Any]) -> list[Any]:
    """The records in an object, which may be keyed by image, wrap a list of them, or be one."""
    if any(map(is_image, document)):
        return [
            {"image": image} | (said if _has_tags(said) else {"tags": said})
            for image, said in document.items()
        ]
    lists = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    return lists[0] if len(lists) == 1 and not _has_tags(document) else [document]


def _has_tags(value: object) -> bool:
    return isinstance(value, dict) and any(
        Title(key).tag_word and isinstance(said, str | list | dict) for key, said in value.items()
    )


def _records(numbered: Iterable[tuple[int, dict[str, Any]]]) -> Grid:
    records = dict(numbered)
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    cells = ((n, [_as_text(record.get(key)) for key in keys]) for n, record in records.items())
    return Grid([*_rows([(0, keys)]), *_rows(cells)])


def _as_text(value: object) -> str:
    match value:
        case None | bytes():
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
