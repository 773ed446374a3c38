"""Tags that come with a score or a verdict, and so may not apply."""

import re

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.tables.cells import is_unsure, number, yes_or_no
from tagsmith.labels.tables.grids import Row
from tagsmith.labels.tables.layout import Column, Table
from tagsmith.labels.tables.literals import Tag
from tagsmith.labels.tables.titles import SCORE

TRAILING_SCORE = re.compile(r"(?:: ?|=| \(| )([01]\.\d+|\d{1,3}(?:\.\d+)?%)\)?")
SCORED = re.compile(rf"(.*[^\s:=(]){TRAILING_SCORE.pattern}")


def least_score(table: Table, rows: list[list[Tag]], given: float | None) -> float:
    """The score from which a tag applies. `tagsmith tag` lists only those that do."""
    if given is not None:
        return given
    return 0 if table.is_ours and not _score_every_word(rows) else _obvious_cut(table, rows)


def with_scores(table: Table, split: dict[str, list[str]]) -> dict[str, list[Tag]]:
    """`sea (0.98)` has a score, if most tags are written so. Otherwise `web 1.0` is a word."""
    matches = {word: SCORED.fullmatch(word) for words in split.values() for word in words}
    scored = {word: Tag(m[1], number(m[2]) or 0) for word, m in matches.items() if m}
    if 2 * len(scored) <= len(matches):
        scored = {}
    elif bare := [word for word in matches if word not in scored]:
        raise TagsmithError(f"{table.name}: most tags have a score, but {bare[0]!r} has none")
    return {cell: [scored.get(word) or Tag(word) for word in split[cell]] for cell in split}


def with_verdicts(table: Table, verdicts: Column, rows: list[list[Tag]]) -> list[list[Tag]]:
    """Open Images, for one, also lists the labels that were found to be absent."""
    cells = [row[verdicts.position] for row in table.rows]
    if verdicts.title.name.endswith("s") and verdicts.title.says(SCORE):
        return [_zipped(tags, cell) for tags, cell in zip(rows, cells, strict=True)]
    if any(len(tags) > 1 for tags in rows):  # then it is about the photo, as a rating is
        return rows

    def judged(tags: list[Tag], cell: str, row: Row) -> list[Tag]:
        if not cell and verdicts.title.says(SCORE):  # a person's tag, among a model's
            return tags
        if not cell or is_unsure(cell):
            return []
        score = number(cell) if (applies := yes_or_no(cell)) is None else float(applies)
        if score is None:
            raise TagsmithError(
                f"{table.place(row)}: {cell!r} under {verdicts} is not yes, no or a number; "
                "mend it, or give the column another title"
            )
        is_count = verdicts.title.name == "count"
        return [Tag(tag.word, min(score, 1) if is_count else score) for tag in tags]

    return list(map(judged, rows, cells, table.rows, strict=True))


def _zipped(tags: list[Tag], cell: str) -> list[Tag]:
    """A person who edits the tags leaves the scores, which then no longer fit."""
    scores = [number(score) for score in re.findall(r"[\d.e-]+", cell)]
    if len(scores) != len(tags):
        return tags
    return [Tag(tag.word, score or 0) for tag, score in zip(tags, scores, strict=True)]


def _score_every_word(rows: list[list[Tag]]) -> bool:
    vocabularies = [frozenset(tag.word for tag in tags) for tags in rows]
    return len(rows) > 1 and len(set(vocabularies)) == 1 and len(vocabularies[0]) > 1


def _obvious_cut(table: Table, rows: list[list[Tag]]) -> float:
    """Halfway up the scale, if nothing but outright noes lies below that."""
    scores = {tag.score for tags in rows for tag in tags}
    halfway = 50 if max(scores, default=0) > 10 else 0.5
    for row, tags in zip(table.rows, rows, strict=True):
        if low := [tag for tag in tags if 0 < tag.score < halfway]:
            raise TagsmithError(
                f"{table.place(row)}: {low[0].word!r} has a score of {low[0].score:g}, so it may "
                "not apply; say from what score a tag does with --min-score"
            )
    return halfway
