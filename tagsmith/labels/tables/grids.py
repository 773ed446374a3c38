"""Reading a CSV, TSV, spreadsheet or JSON Lines file as rows of text."""

import csv
import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.text import read_bytes, read_text
from tagsmith.labels.options import LabelOptions

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
JSON_LINES = (".jsonl", ".ndjson")
DELIMITED = (".csv", ".tsv", ".tab")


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


def candidate_grids(path: Path, options: LabelOptions) -> list[Grid]:
    """A grid for each sheet or likely delimiter. The caller knows which makes sense."""
    if path.suffix.lower() in SPREADSHEETS:
        return _sheets(path, options.sheet)
    text = read_text(path, options.encoding)
    if path.suffix.lower() in JSON_LINES or text.lstrip().startswith("{"):
        return [_json_lines(path, text)]
    if hint := re.match(r'"?sep=(.)"?\r?\n', text):  # a first line that Excel understands
        return [_delimited("\n" + text[hint.end() :], hint[1])]
    grids = [_delimited(text, delimiter) for delimiter in "\t,;|" if delimiter in text]
    if "\t" in text and grids[0].error:  # in many TSV files, a quote is just a character
        lines = enumerate((line.split("\t") for line in text.splitlines()), start=1)
        grids[0] = Grid(list(_rows(lines)))
    return grids or [_delimited(text, ",")]


def _rows(numbered: Iterator[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, raw in numbered:
        cells = [cell.strip().strip("\ufeff\u200b") for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _delimited(text: str, delimiter: str) -> Grid:
    # Spaces after a closing quote would otherwise look like a quote that was left open.
    text = re.sub(rf'" +(?={re.escape(delimiter)}|\r|\n|$)', '"', text)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    try:
        rows.extend(_rows((reader.line_num, cells) for cells in reader))
    except csv.Error as error:
        line = rows[-1].number + 1 if rows else 1
        return Grid(rows, error=f"line {line} has a stray or unclosed quote ({error})")
    return Grid(rows)


def _sheets(path: Path, wanted: str | None) -> list[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        if wanted and wanted not in book.sheet_names:
            raise TagsmithError(f"{path} has no sheet {wanted!r}, only {book.sheet_names}")
        grids = []
        for name in [wanted] if wanted else book.sheet_names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            values = sheet.to_python(skip_empty_area=False)
            cells = ([_as_text(value) for value in row] for row in values)
            grids.append(Grid(list(_rows(enumerate(cells, start=1))), name))
    except CalamineError as error:
        raise TagsmithError(f"{path} can't be read as a spreadsheet: {error}") from error
    return grids


def _json_lines(path: Path, text: str) -> Grid:
    records = {}
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        if line.strip():
            try:
                records[number] = {**json.loads(line)}
            except (json.JSONDecodeError, RecursionError, TypeError) as error:
                raise TagsmithError(f"{path} line {number} is not one JSON object") from error
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    table = {0: keys} | {
        number: [_as_text(record.get(key)) for key in keys] for number, record in records.items()
    }
    return Grid(list(_rows(iter(table.items()))))


def _as_text(value: object) -> str:
    match value:
        case None:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case dict():
            return _as_text([tag for tag, score in value.items() if score])
        case list():
            return json.dumps(value)
    return str(value)
