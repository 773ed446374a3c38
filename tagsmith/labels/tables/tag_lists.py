"""Reading columns whose cells hold tags."""

import html
import re
from collections import Counter, defaultdict
from itertools import takewhile

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.keyword_paths import SEPARATOR, is_path, levels_of, path_of
from tagsmith.labels.annotations import Entry
from tagsmith.labels.managers import persons_keywords
from tagsmith.labels.source import LabelSource
from tagsmith.labels.spreadsheet import from_text
from tagsmith.labels.tables.cells import NULLS
from tagsmith.labels.tables.columns import verdict_columns
from tagsmith.labels.tables.layout import Column, Table
from tagsmith.labels.tables.literals import Tag, literal_tags
from tagsmith.labels.tables.scores import TRAILING_SCORE, least_score, with_scores, with_verdicts
from tagsmith.labels.tables.separators import NONE, choose_separator, split_cell
from tagsmith.labels.tables.titles import Title

ENTITY = re.compile(r"&(amp|nbsp|quot|apos|lt|gt|#\d{2,5});")
VECTOR = re.compile(r"[\[({]?[01](\.0*)?(,? [01](\.0*)?|[,;|][01](\.0*)?)+[\])}]?")
DITTO = ("ditto", "do.", "same as above", '"', "〃")


def read_lists(source: LabelSource, table: Table, columns: list[Column]) -> list[Entry]:
    """An entry for each row."""
    if table.header and all(c.position != len(table.header.cells) - 1 for c in columns):
        table.refuse_extra_cells()
    alike = defaultdict(list)  # `tag 1` and `tag 2` share a separator; `Keywords` has its own
    for column in columns:
        alike[column.title.name].append(column)
    verdicts = verdict_columns(table, columns)
    by_column = [
        with_verdicts(table, verdicts[column], tags) if column in verdicts else tags
        for group in alike.values()
        for column, tags in zip(group, _read_alike(source, table, group), strict=True)
    ]
    rows = [[tag for tags in in_row for tag in tags] for in_row in zip(*by_column, strict=True)]
    if table.is_from_exiftool or any(column.title.tree_mark for column in columns):
        rows = list(map(_as_a_person_gave_them, rows))
    cut = least_score(table, rows, source.options.min_score)
    return [
        Entry(
            "",
            [tag.word for tag in tags if tag.score >= cut],
            denied=[tag.word for tag in tags if tag.score < cut],
            listed=bool(tags),
        )
        for tags in rows
    ]


def _read_alike(source: LabelSource, table: Table, columns: list[Column]) -> list[list[list[Tag]]]:
    """For each column, each row's tags."""
    if table.is_ours and not source.options.separator:
        source.notes.append(f"tags in column {listing(columns)}, as `tagsmith tag` wrote them")
        return [_our_tags(table, column) for column in columns]
    cells = [_cells(table, column) for column in columns]
    distinct = dict.fromkeys(cell for column in cells for in_row in column for cell in in_row)
    spilled = any(len(in_row) > 1 for column in cells for in_row in column)
    if nulls := [cell for cell in distinct if cell in NULLS]:
        source.notes.append(f"took {listing(map(repr, nulls))} for an empty cell")
    texts = {cell: _as_typed(cell) for cell in distinct if cell not in NULLS}
    place = f"{table.name} column {listing(columns)}"
    if texts and all(map(VECTOR.fullmatch, texts)) and not source.options.separator:
        raise TagsmithError(
            f"{place} holds a 0 or 1 for each word, but doesn't name the words; give each a column "
            "with its name, or say --separator if 0 and 1 are the words"
        )
    literals = {cell: literal_tags(text, place) for cell, text in texts.items()}
    typed = {cell: text for cell, text in texts.items() if literals[cell] is None}
    separator = source.options.separator or _separator(
        table, columns, list(typed.values()), spilled, has_literals=len(typed) < len(texts)
    )
    how = "one to a cell" if separator == NONE else f"separated by {separator!r}"
    source.notes.append(f"tags in column {listing(columns)}, {how if typed else 'as lists'}")
    split = with_scores(table, {cell: split_cell(text, separator) for cell, text in typed.items()})
    tags_in = {cell: tags or [] for cell, tags in (literals | split).items()}
    meant = _meant({tag.word for tags in tags_in.values() for tag in tags}, columns[0].title)
    tags_in = {cell: [Tag(meant[w], score) for w, score in tags] for cell, tags in tags_in.items()}
    return [
        [[tag for cell in in_row for tag in tags_in.get(cell, [])] for in_row in column]
        for column in cells
    ]


def _our_tags(table: Table, column: Column) -> list[list[Tag]]:
    def tags_in(cell: str) -> list[Tag]:
        if cell.startswith(('["', '{"')) or cell in ("[]", "{}"):  # from JSON Lines or Parquet
            return literal_tags(cell, table.name) or []
        return list(map(Tag, split_cell(from_text(cell), ";")))

    rows = [tags_in(row[column.position]) for row in table.rows]
    words = {tag.word for tags in rows for tag in tags}
    for word in sorted(words):  # a person may have mended the tags, and typed a comma
        if "," in word and words.issuperset(split_cell(word, ",")):
            raise TagsmithError(
                f"{table.name}: {word!r} could be one tag or several; "
                "write semicolons between tags, or say --separator ';' if it is one"
            )
    return rows


def _cells(table: Table, column: Column) -> list[list[str]]:
    """A list without quotes, or spread by Text to Columns, runs on under blank titles."""
    rows: list[list[str]] = []
    for row in table.rows:
        after = range(column.position + 1, len(row.cells) if table.header else 0)
        spill = takewhile(lambda p: not table.title(p) and p != table.image_column, after)
        cells = [cell for position in (column.position, *spill) if (cell := row[position])]
        is_ditto = rows and len(cells) == 1 and cells[0].lower() in DITTO
        rows.append(rows[-1] if is_ditto else cells)
    return rows


def _as_typed(cell: str) -> str:
    """Without what a spreadsheet or a web page has added."""
    text = re.sub(r"<br ?/?>", "\n", from_text(cell)).replace("\u3000", " ")
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _meant(words: set[str], title: Title) -> dict[str, str]:
    """Paths are written in one way. A full stop goes if the word is also used without it."""

    def meant(word: str) -> str:
        if word.endswith(".") and word[:-1] in words:
            word = word[:-1]
        if title.tree_mark:
            return word.replace(title.tree_mark, SEPARATOR)
        leaf_first = re.split(r" < (?=\D)", word)  # as Lightroom shows one; but not `age < 18`
        return re.sub(r" > (?=\D)", SEPARATOR, path_of(leaf_first[::-1]))

    return {word: meant(word) for word in words}


def _separator(
    table: Table, columns: list[Column], texts: list[str], spilled: bool, has_literals: bool
) -> str:
    title = columns[0].title
    if table.is_from_exiftool or title.tree_mark:
        if any(";" in text for text in texts):
            return ";"
        return NONE if has_literals else ","
    rows_of = Counter(row[table.image_column] for row in table.rows)
    plural: bool | None = title.is_plural or None
    if len(columns) > 1 or spilled or 5 * sum(n > 1 for n in rows_of.values()) > len(rows_of):
        plural = False
    elif not plural and title.tag_word and len(rows_of) < len(table.rows):
        plural = False  # otherwise, `label` heads lists as often as single tags
    # The spaces around a score, or between a tree's levels, separate no tags.
    bare = [re.sub(" [<>] ", ">", TRAILING_SCORE.sub("", text)) for text in texts]
    return choose_separator(bare, plural, f"{table.name} column {listing(columns)}")


def _as_a_person_gave_them(tags: list[Tag]) -> list[Tag]:
    """A manager's flat fields repeat the levels of each path in its tree."""
    words = [tag.word for tag in tags]
    levels = {level for word in filter(is_path, words) for level in levels_of(word)}
    return list(map(Tag, persons_keywords([word for word in words if word not in levels])))
