"""Deciding what separates the tags within a cell."""

import ast
import csv
import json
import re
from collections import Counter
from collections.abc import Iterable

from tagsmith.core.errors import TagsmithError

NONE = "none"
NAMED = {"space": " ", "tab": "\t", "comma": ",", "semicolon": ";"}
SURNAME_FIRST = re.compile(r"[^\W\d][^,]*, [^\W\d][^,]*")


def split_cell(cell: str, separator: str) -> list[str]:
    if (listed := _as_list(cell)) is not None:
        return listed
    lines = cell.splitlines()
    if separator == NONE:
        return lines
    separator = NAMED.get(separator, separator)
    if len(separator) > 1:
        return [tag for line in lines for tag in line.split(separator)]
    rows = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines)
    return [tag.strip() for row in rows for tag in row if tag.strip()]


def choose_separator(cells: Iterable[str], plural: bool | None, place: str) -> str:
    """`plural` is what the layout implies: lists in a cell, one tag to a cell, or nothing."""
    distinct = sorted({cell for cell in cells if cell and _as_list(cell) is None})

    def ambiguous(example: str, *choices: str) -> TagsmithError:
        options = " or ".join(f"--separator {choice!r}" for choice in choices)
        return TagsmithError(f"{place}: {example!r} could be one tag or several; say {options}")

    present = [mark for mark in ";|\t," if any(mark in cell for cell in distinct)]
    if present and present[0] != ",":
        separator = present[0]
        tags = {tag for cell in distinct for tag in split_cell(cell, separator)}
        for mark in present[1:]:
            for tag in sorted(tags):
                if mark in tag and tags & set(split_cell(tag, mark)) and not _is_name(tag):
                    raise ambiguous(tag, separator, mark)
        return separator

    separator = "," if present else " "
    pieces = {cell: split_cell(cell, separator) for cell in distinct}
    several = [cell for cell in distinct if len(pieces[cell]) > 1]
    if not several or (plural is False and separator == " "):
        return NONE
    # Real tags turn up again in other company; the words of a phrase or a name seldom do.
    uses = Counter(piece.casefold() for parts in pieces.values() for piece in set(parts))
    again = [[uses[piece.casefold()] > 1 for piece in pieces[cell]] for cell in several]
    recurring = sum(map(all, again)) / len(several)
    if separator == ",":
        names = all(map(_is_name, several))
        if plural is False and (names or not recurring):
            return NONE
        if names and recurring < 0.5:
            raise ambiguous(several[0], ",", NONE)
        return ","
    if recurring >= 0.5 and plural:
        return "space"
    if recurring < 0.2 and not (plural and 2 * len(several) > len(distinct)):
        return NONE
    raise ambiguous(several[0], "space", NONE)


def _is_name(text: str) -> bool:
    return bool(SURNAME_FIRST.fullmatch(text)) and all(p[0].isupper() for p in text.split(", "))


def _as_list(cell: str) -> list[str] | None:
    """The items of a list as JSON or pandas writes it."""
    if cell.startswith("[") and cell.endswith("]"):
        for parse in (json.loads, ast.literal_eval):
            try:
                return [str(item) for item in parse(cell) if item is not None]
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
    return None
