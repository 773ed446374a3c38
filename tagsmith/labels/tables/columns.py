"""Choosing the columns that hold a table's labels."""

import re
import shlex
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import filterfalse

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.labels.tables.cells import number, yes_or_no
from tagsmith.labels.tables.layout import Column, Table
from tagsmith.labels.tables.titles import NOT_TAGS, SCORE, VERDICT

CLASS_NUMBERS = re.compile(r"(class|category|label|tag)(ids?|idx|index)")
COLOUR_LABELS = {"", "red", "yellow", "green", "blue", "purple"}
PLACES = re.compile(r"location|place|city|country|album|collection|event")


@dataclass(frozen=True)
class LabelColumns:
    lists: list[Column] = field(default_factory=list)
    """Their cells hold words."""
    ticks: list[Column] = field(default_factory=list)
    """Their titles are words."""


def label_columns(table: Table, wanted: list[str] | None) -> LabelColumns:
    if wanted:
        columns = list(dict.fromkeys(c for name in wanted for c in table.columns(name)))
        return _as_asked(columns)
    if not table.others:
        raise TagsmithError(
            f"{table.name} has one column, but needs image names and their tags; "
            "for a bare list of words, use --words, or `tagsmith zero-shot`"
        )
    if not table.header:
        return LabelColumns(lists=_without_header(table))
    if table.is_from_exiftool:
        return LabelColumns(lists=_keyword_fields(table))
    ticks = [c for c in table.others if c.content == "ticks" and not c.title.is_housekeeping]
    if titled := _titled_as_tags(table, ticks):
        _refuse_rivals(table, titled, ticks)
        _refuse_bare_verdicts(table, titled[0])
        return LabelColumns(lists=titled)
    return _by_content(table, ticks)


def verdict_columns(table: Table, lists: list[Column]) -> dict[Column, Column]:
    """For columns of tags, the one that says whether, or how surely, their tags apply."""
    verdicts = {c.title.serial: c for c in reversed(table.others) if _is_verdict(c)}
    paired = {tags: verdicts.get(tags.title.serial) for tags in lists}
    return {tags: verdict for tags, verdict in paired.items() if verdict and verdict is not tags}


def _is_verdict(column: Column) -> bool:
    return column.title.says(SCORE) or (column.title.says(VERDICT) and column.content == "ticks")


def _as_asked(columns: list[Column]) -> LabelColumns:
    def is_one_word(column: Column) -> bool:
        """A single column of whole numbers, or of 0 and 1 under `class`, numbers the classes."""
        if column.content == "ticks":
            return len(columns) > 1 or not column.title.tag_word
        if column.content != "numbers" or column.title.tag_word:
            return False
        return _are_scores(column) if len(columns) > 1 else _are_fractions(column)

    ticks = [column for column in columns if column.title.text and is_one_word(column)]
    lists = [c for c in _without(columns, ticks) if c.content != "nothing" or not ticks]
    return LabelColumns(lists, ticks)


def _without_header(table: Table) -> list[Column]:
    filled = [column for column in table.others if column.content != "nothing"]
    words = [column for column in filled if column.content == "words"]
    if ticks := [column for column in filled if column.content == "ticks"]:
        raise TagsmithError(
            f"{table.name} has ticks in column {listing(ticks)}, but no header to say which word "
            "each is for; add a first row such as `image,cat,dog`, or name a column of tags by "
            "its number with --label-column"
        )
    has_numbers = any(column.content == "numbers" for column in filled)
    if len(words) == 1 and not has_numbers:
        return words
    if words == filled and not any(map(_holds_lists, words)):
        return table.others  # a tag in each cell
    raise _unsure(table, filled, "has no header")


def _keyword_fields(table: Table) -> list[Column]:
    """A photo may have its keywords in any of these. Its `Label` is a colour."""
    if fields := [c for c in table.others if c.title.tag_word in ("keyword", "subject", "tag")]:
        return fields
    raise _unsure(table, table.others, "has none of the fields for keywords")


def _titled_as_tags(table: Table, ticks: list[Column]) -> list[Column]:
    """The columns whose titles say that they hold tags, less those whose cells say otherwise."""
    # Among other ticks, `target` and `label 1` are words.
    words = [column for column in ticks if len(ticks) > 1 and not column.title.is_plural]
    titled = [column for column in _without(table.others, words) if column.title.tag_word]
    titled = [c for c in titled if c.title.surely_tags or c.content not in ("captions", "dates")]
    kinds = defaultdict(list)
    for column in titled:
        kinds[column.title.tag_word].append(column)
    likely = [kind for kind in kinds.values() if any(map(_may_be_tags, kind))]
    if len(likely) > 1:
        raise _unsure(table, [c for kind in likely for c in kind], "has several columns of tags")
    columns = likely[0] if likely else titled
    # `label` may number the classes that `label_name` names.
    return [c for c in columns if c.content != "numbers" or c.title.serial] or columns


def _refuse_rivals(table: Table, titled: list[Column], ticks: list[Column]) -> None:
    """Ticks beside a `subject` may be the real labels, or say whether that applies."""
    rivals = [column for column in _without(ticks, titled) if not _is_verdict(column)]
    if len(rivals) > 1 and not any(column.title.surely_tags for column in titled):
        raise TagsmithError(
            f"{table.name} has tags under {listing(titled)}, and ticks under {listing(rivals)}; "
            f"say {_option(titled[0])}, or {_option(rivals[0], rivals[-1])}, or both"
        )
    if len(rivals) == 1 and _varies_within_an_image(table, rivals[0]):
        raise TagsmithError(
            f"{table.name}: {rivals[0]} may say whether each row's tag applies. If so, call it "
            f"`present`; if not, say {_option(titled[0])}"
        )


def _refuse_bare_verdicts(table: Table, column: Column) -> None:
    said = {yes_or_no(cell) for cell in column.cells if cell}
    if said == {True, False} and not column.title.surely_tags:
        raise TagsmithError(
            f"{table.name}: {column} says yes or no, but not to which word; give it that word as "
            f"its title, or say {_option(column)} if its cells are the words"
        )


def _by_content(table: Table, ticks: list[Column]) -> LabelColumns:
    filled = [column for column in table.others if column.content != "nothing"]
    rest = [
        column
        for column in _without(filled, ticks)
        if not (column.title.says(NOT_TAGS) or column.title.is_housekeeping)
    ]
    words = [column for column in rest if column.content == "words"]
    scores = [column for column in rest if column.content == "numbers" and _are_scores(column)]
    if len(words) == len(ticks) == 1 and _is_verdict(ticks[0]):
        return LabelColumns(lists=words)
    if ticks or len(scores) > 1:
        if len(ticks) >= max(map(_ticks_to_outweigh, words), default=0):
            return LabelColumns(ticks=sorted([*ticks, *scores], key=lambda c: c.position))
        raise _unsure(table, [*words, *ticks], "has both words and ticks or numbers")
    if len(words) == 1:
        return LabelColumns(lists=words)
    if not words and (numbered := [c for c in filled if c.title.says(CLASS_NUMBERS)]):
        return LabelColumns(lists=numbered[:1])
    why = "has several columns of words" if words else "has no column that looks like tags"
    raise _unsure(table, words or table.others, why)


def _ticks_to_outweigh(words: Column) -> int:
    """A few ticks beside a column of words may be housekeeping, in any language."""
    if words.title.says(PLACES):
        return 2
    return 5 if _holds_lists(words) else 3


def _without(columns: list[Column], unwanted: list[Column]) -> list[Column]:
    return list(filterfalse(set(unwanted).__contains__, columns))


def _unsure(table: Table, columns: list[Column], why: str) -> TagsmithError:
    found = listing((f"column {column} holds {column.content}" for column in columns), 10)
    return TagsmithError(f"{table.name} {why} ({found}); name those to read with --label-column")


def _option(*ends: Column) -> str:
    return f"--label-column {shlex.quote('..'.join(column.title.text for column in ends))}"


def _may_be_tags(column: Column) -> bool:
    is_colour = column.title.name == "label" and {c.lower() for c in column.cells} <= COLOUR_LABELS
    return column.content not in ("nothing", "numbers") and not is_colour


def _holds_lists(column: Column) -> bool:
    return any(re.search(r"[;|,、]", cell) for cell in column.cells)


def _are_scores(column: Column) -> bool:
    """Or counts; but not years or coordinates."""
    return all(0 <= (number(cell) or 0) <= 100 for cell in column.cells)


def _are_fractions(column: Column) -> bool:
    return any(0 < (number(cell) or 0) < 1 for cell in column.cells)


def _varies_within_an_image(table: Table, column: Column) -> bool:
    pairs = {(row[table.image_column], row[column.position]) for row in table.rows}
    return len(pairs) > len({image for image, _ in pairs})
