"""Putting what people said later, in answers, corrections and sidecars, over the label files."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from tagsmith.labels.annotations import Problem
from tagsmith.labels.answers import Answer, append_answers, read_answers
from tagsmith.labels.collection import Collection
from tagsmith.labels.corrections import read_corrections, tables_in
from tagsmith.labels.renames import Names


def settle(collection: Collection, names: Names, answers: Path, corrections: Path) -> None:
    """Apply the answers to the collection's entries, and count them in its notes."""
    annotations, spelling = collection.annotations, collection.spelling
    entries = {entry.image: entry for entry in annotations.entries}
    latest: dict[tuple[str, str], Answer] = {}
    for answer in _standing(collection, names, answers, corrections):
        if answer.merging and spelling(answer.merging) != spelling(answer.word):
            continue
        if word := spelling(spelling.with_zeros(answer.word) if answer.source else answer.word):
            paths = names.paths_of(answer.photo, answer.path)
            latest |= {(path, word): answer for path in paths if path in entries}
    for (path, word), answer in latest.items():
        if answer.applies is not None:
            entries[path].settle(word, answer.applies, answer.correction)
    applied = Counter(
        answer.source for answer in set(latest.values()) if answer.applies is not None
    )
    for source, count in applied.items():
        kind = f"corrections from {source}" if source else "answers"
        annotations.notes.append(f"applied {count:,} {kind}")


def _standing(
    collection: Collection, names: Names, folder: Path, corrections: Path
) -> list[Answer]:
    """The answers, the oldest first.

    A correction is copied to them when first seen, which fixes its time and its photo. It then
    stands for as long as its file still says so.
    """
    answers = read_answers(folder)
    wanted = {
        (file.name, row.image, row.label): row
        for file in tables_in(corrections)
        for row in read_corrections(file)
    }

    def still_wanted(answer: Answer) -> bool:
        row = wanted.get((answer.source, answer.path, answer.word))
        return row is not None and row.applies == answer.applies

    standing = [answer for answer in answers if not answer.source or still_wanted(answer)]
    copied = {(answer.source, answer.path, answer.word) for answer in standing}
    new = []
    for (file, image, word), row in wanted.items():
        if (file, image, word) in copied:
            continue
        if identity := names.identity_of(image):
            new.append(Answer(word, row.applies, identity, image, file, correction=True))
        else:
            problem = Problem("missing", image, f"{row.place}: no such image")
            collection.annotations.problems.append(problem)
    return standing + append_answers(folder, new)


def settle_deletions(
    collection: Collection, deleted: Mapping[str, list[str]], words: Iterable[str]
) -> None:
    """A tag that a person deleted is a no, unless an answer has settled it.

    Another model may have written it, so it counts only if it is one of this project's words.
    Nor does it count against a keyword that took its place, as when a branch of the tree is moved.
    """
    entries, spelling = collection.annotations.entries, collection.spelling
    ours = {*spelling.of_all(words), *(w for e in entries for w in (*e.labels, *e.denied))}
    count, from_keywords = 0, collection.annotations.format == "keywords"
    for entry in entries:
        for word in spelling.of_all(deleted.get(entry.image, [])):
            replaced = from_keywords and word in entry.labels
            if word in ours and word not in entry.answered and not replaced:
                entry.settle(word, False, correction=True)
                count += 1
    if count:
        collection.annotations.notes.append(f"took {count:,} deleted tags as a no")
