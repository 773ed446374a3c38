"""The tags in a cell that a program wrote: JSON, or a list from Python, R or PostgreSQL."""

import ast
import csv
import json
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from tagsmith.core.errors import TagsmithError
from tagsmith.core.keyword_paths import path_of
from tagsmith.labels.tables.cells import is_unsure, number, yes_or_no

BRACKETED = re.compile(r"""\[.*\]|{.*}|\(.*\)|c\(".*\)|'.*'""", re.DOTALL)
EACH_BRACKETED = re.compile(r"(<[^<>]+> ?)+|(\[[^][]+\] ?){2,}")
NAME_KEYS = ("name", "label", "tag", "title", "term", "class", "category", "description", "value")
SCORE_KEYS = ("score", "confidence", "probability")


class Tag(NamedTuple):
    word: str
    score: float = 1.0


def literal_tags(cell: str, place: str) -> list[Tag] | None:
    """None if the cell is plain text."""
    if cell in ("set()", "character(0)"):
        return []
    if EACH_BRACKETED.fullmatch(cell):
        return [Tag(word) for word in re.findall(r"[<[](.+?)[]>]", cell)]
    if not BRACKETED.fullmatch(cell):
        return None
    # NumPy leaves the commas out.
    as_python = re.sub(r"""(['"])\s+(['"])""", r"\1, \2", cell.removeprefix("c"))
    for parse, text in ((json.loads, cell), (_python, as_python)):
        try:
            return list(_tags(parse(text)))
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError:
            continue
        except TagsmithError as error:
            raise TagsmithError(f"{place}: {error}") from None
    inside = " ".join(cell[1:-1].splitlines())
    if cell[0] not in "[{(" or cell[0] in inside:
        return None
    items = next(csv.reader([inside], skipinitialspace=True, escapechar="\\"), [])
    return [Tag(item.strip()) for item in items if item.strip() not in ("", "NULL")]


def studio_words(region: dict[str, Any]) -> list[str] | None:
    """The words of one of Label Studio's results, or None if it is not one that has any."""
    for key, value in region.items():
        if isinstance(value, list) and key == "taxonomy":
            return list(map(path_of, value))
        if isinstance(value, list) and (key == "choices" or str(key).endswith("labels")):
            return [path_of(word) if isinstance(word, list) else str(word) for word in value]
    return None


def _python(text: str) -> object:
    with warnings.catch_warnings(action="ignore"):  # of odd escapes, as if they were our code's
        return ast.literal_eval(text)


def _tags(value: object) -> Iterator[Tag]:
    match value:
        case None:
            return
        case dict():
            yield from _in_object(value)
        case [str(word), float(score)]:
            yield Tag(word, score)
        case set():
            yield from _tags(sorted(value, key=str))
        case list() | tuple():
            for item in value:
                yield from _tags(item)
        case _:
            yield Tag(str(value))


def _in_object(item: dict[Any, Any]) -> list[Tag]:
    if (words := studio_words(item)) is not None:
        return list(map(Tag, words))
    fields = {str(key).lower(): value for key, value in item.items()}
    if name := next((fields[key] for key in NAME_KEYS if isinstance(fields.get(key), str)), None):
        score = next((_score(fields[key]) for key in SCORE_KEYS if key in fields), None)
        return [Tag(name, 1 if score is None else score)]
    tags = []
    for word, said in item.items():
        if (score := _score(said)) is not None:
            tags.append(Tag(str(word), score))
        elif not is_unsure(str(said)):
            raise TagsmithError(
                f"a tag must be text, or an object with a `name`, not {str(item)[:80]}; "
                "name another column with --label-column"
            )
    return tags


def _score(said: object) -> float | None:
    applies = yes_or_no(str(said))
    return number(str(said)) if applies is None else float(applies)
