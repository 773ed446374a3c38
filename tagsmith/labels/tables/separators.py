"""Deciding what separates the tags within a cell."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.tables.cells import DASHES, LITTLE_WORDS

NONE = "none"
NAMED = {"space": " ", "tab": "\t", "comma": ",", "semicolon": ";"}
SURE = (";#", ";", "；", "؛", "|", "^^", "\t", "•", " · ", "、")
"""Marks that are no part of a word."""
COMMAS = (",", "，", "،")
DOUBTFUL = ("/", "\\", " + ", " & ", " and ", " - ", "+", "・")
"""Marks that join the parts of one tag as often as they separate two."""
JOINING_WORDS = LITTLE_WORDS | DASHES | {"&", "and", "+", "/"}
SURNAME_FIRST = re.compile(r"[^\W\d][^,]*, [^\W\d][^,]*")
HASHTAGS = re.compile(r"#\w[^#]*(#\w[^#]*)*")


def split_cell(cell: str, separator: str) -> list[str]:
    lines = cell.splitlines()
    separator = NAMED.get(separator, separator)
    if separator == NONE:
        tags = lines
    elif separator == "#":
        tags = [tag.strip(" ,;") for line in lines for tag in line.split("#")]
    elif len(separator) > 1 or separator in '"\r\n' or '"' not in cell:
        tags = [tag for line in lines for tag in line.split(separator)]
    else:
        rows = (csv.reader([line], delimiter=separator, skipinitialspace=True) for line in lines)
        tags = [tag for row in rows for tag in next(row)]
    return [tag.strip() for tag in tags if tag.strip()]


def choose_separator(cells: Iterable[str], plural: bool | None, place: str) -> str:
    """`plural` is what the layout implies: lists in a cell, one tag to a cell, or nothing."""
    distinct = sorted(set(cells))
    try:
        return _separator(distinct, plural)
    except _Ambiguous as doubt:
        example, *choices = doubt.args
        options = " or ".join(f"--separator {choice!r}" for choice in choices)
        raise TagsmithError(
            f"{place}: {example!r} could be one tag or several; say {options}"
        ) from None


class _Ambiguous(Exception):
    """Holds an example, and the separators that would each make sense of it."""


def _separator(cells: list[str], plural: bool | None) -> str:
    if cells and all(map(HASHTAGS.fullmatch, cells)) and any(c.count("#") > 1 for c in cells):
        return "#"
    present = [mark for mark in (*SURE, *COMMAS) if any(mark in cell for cell in cells)]
    if present and present[0] in SURE:
        _refuse_other_marks(cells, *present)
        return present[0]
    if present:
        return _commas_or_none(cells, plural, present[0])
    if slashed := [cell for cell in cells if " / " in cell]:
        if _recurring(slashed, cells, " / ", any) >= 0.5 or (plural and len(slashed) > 1):
            return " / "
        if plural:
            raise _Ambiguous(slashed[0], " / ", NONE)
    for mark in DOUBTFUL:
        marked = [cell for cell in cells if len(split_cell(cell, mark)) > 1]
        if len(marked) > 1 and plural is not False and _recurring(marked, cells, mark, any) > 0.5:
            raise _Ambiguous(marked[0], mark, NONE)
    return _spaces_or_none(cells, plural)


def _refuse_other_marks(cells: list[str], separator: str, *others: str) -> None:
    tags = sorted({tag for cell in cells for tag in split_cell(cell, separator)})
    for mark in others:
        if mark == "|" and _are_paths(tags):
            continue
        marked = [tag for tag in tags if mark in tag and not _is_name(tag)]
        usual = len(marked) > 1 and 2 * len(marked) >= len(cells)
        if marked and (usual or _recurring(marked, tags, mark, any)):
            raise _Ambiguous(marked[0], separator, mark)
    if separator == "|" and "," in others:
        # `Places|Oslo, Things|Boat` reads just like `sea|Smith, John|sun`.
        pieces = [piece for cell in cells for piece in split_cell(cell, ",")]
        if len(pieces) > len(cells) and _are_paths(pieces) and all("|" in p for p in pieces):
            raise _Ambiguous(next(cell for cell in cells if "," in cell), "|", ",")


def _are_paths(tags: list[str]) -> bool:
    """In a tree, paths share their roots, and a root is never below anything."""
    paths = [levels for tag in tags if len(levels := split_cell(tag, "|")) > 1]
    roots = Counter(levels[0] for levels in paths)
    below = {level for levels in paths for level in levels[1:]}
    return len(roots) < len(paths) and below.isdisjoint(roots)


def _commas_or_none(cells: list[str], plural: bool | None, comma: str) -> str:
    several = [cell for cell in cells if len(split_cell(cell, comma)) > 1]
    if not several:
        return comma  # it only trails, or stands within quotes
    recurring, names = _recurring(several, cells, comma), all(map(_is_name, several))
    if plural is False and recurring < 0.5 and (names or not recurring):
        return NONE
    if names and (recurring < 0.5 or plural is False):
        raise _Ambiguous(several[0], comma, NONE)
    return comma


def _spaces_or_none(cells: list[str], plural: bool | None) -> str:
    several = [
        cell
        for cell in cells
        if len(words := split_cell(cell, " ")) > 1 and JOINING_WORDS.isdisjoint(words[1:-1])
    ]
    if not several:
        return NONE
    recurring, mostly = _recurring(several, cells, " "), 2 * len(several) > len(cells)
    if plural and recurring >= 0.5:
        return "space"
    if plural is False and not (mostly and recurring >= 0.8):
        return NONE
    if recurring < 0.2 and not (plural and mostly):
        return NONE
    raise _Ambiguous(several[0], "space", NONE)


def _recurring(
    cells: list[str], among: list[str], mark: str, enough: Callable[[Iterable[bool]], bool] = all
) -> float:
    """The share of `cells` whose pieces turn up again, as tags do and a phrase's words don't."""
    uses = Counter(piece for cell in among for piece in set(split_cell(cell.casefold(), mark)))
    again = [enough(uses[p] > 1 for p in split_cell(cell.casefold(), mark)) for cell in cells]
    return sum(again) / len(again)


def _is_name(text: str) -> bool:
    return bool(SURNAME_FIRST.fullmatch(text)) and all(p[:1].isupper() for p in text.split(", "))
