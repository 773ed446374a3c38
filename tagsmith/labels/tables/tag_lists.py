"""Deciding what separates the tags within a cell."""

import ast
import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable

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
        tags = sorted({tag for cell in distinct for tag in split_cell(cell, separator)})
        for mark in present[1:]:
            marked = [tag for tag in tags if mark in tag and not _is_name(tag)]
            usual = len(marked) > 1 and 2 * len(marked) >= len(distinct)
            if marked and (usual or _recurring(marked, tags, mark, any)):
                raise ambiguous(marked[0], separator, mark)
        return separator

    separator = "," if present else " "
    several = [cell for cell in distinct if len(split_cell(cell, separator)) > 1]
    if not several:
        return NONE
    recurring, mostly = _recurring(several, distinct, separator), 2 * len(several) > len(distinct)
    if separator == ",":
        names = all(map(_is_name, several))
        if plural is False and recurring < 0.5 and (names or not recurring):
            return NONE
        if names and (recurring < 0.5 or plural is False):
            raise ambiguous(several[0], ",", NONE)
        return ","
    if plural and recurring >= 0.5:
        return "space"
    if plural is False and not (mostly and recurring >= 0.8):
        return NONE
    if recurring < 0.2 and not (plural and mostly):
        return NONE
    raise ambiguous(several[0], "space", NONE)


def _recurring(
    cells: list[str], among: list[str], mark: str, enough: Callable[[Iterable[bool]], bool] = all
) -> float:
    """The share of `cells` whose pieces turn up again, as tags do and a phrase's words don't."""
    uses = Counter(piece for cell in among for piece in set(split_cell(cell.casefold(), mark)))
    again = [enough(uses[p] > 1 for p in split_cell(cell.casefold(), mark)) for cell in cells]
    return sum(again) / len(again)


def _is_name(text: str) -> bool:
    return bool(SURNAME_FIRST.fullmatch(text)) and all(p[0].isupper() for p in text.split(", "))


def _as_list(cell: str) -> list[str] | None:
    """The items of a list as JSON, Python or NumPy writes it, or as typed between brackets."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    with_commas = re.sub(r"""(['"])\s+(['"])""", r"\1, \2", cell)  # NumPy leaves them out
    for parse, text in ((json.loads, cell), (ast.literal_eval, with_commas)):
        try:
            return [_item_name(item) for item in parse(text) if item is not None]
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
    plain = "," in cell and "[" not in cell[1:]
    return [item.strip() for item in cell[1:-1].split(",")] if plain else None


def _item_name(item: object) -> str:
    if not isinstance(item, dict | list):
        return str(item)
    keys = [key for key in ("name", "label", "tag") if key in item]
    if isinstance(item, list) or not keys:
        raise TagsmithError(f"a tag must be text, or an object with a `name`, not {item}")
    return str(item[keys[0]])
