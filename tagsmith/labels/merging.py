"""Joining what several label files say of the same folder of photos."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.words import label_key
from tagsmith.labels.annotations import Annotations, Entry, Problem


def merged(parts: list[Annotations], unlisted_was_given: bool) -> Annotations:
    """A yes in any file counts. A file says no only of its own photos and its own words."""
    if len(parts) == 1:
        return parts[0]
    complete = all(part.unlisted == "no" for part in parts)
    vocabularies = [
        _by_key(w for e in part.entries for w in (*e.labels, *e.denied)) for part in parts
    ]
    every_word = {key: word for words in vocabularies for key, word in words.items()}
    problems = [problem for part in parts for problem in part.problems]
    by_image = defaultdict(list)
    for part, words in zip(parts, vocabularies, strict=True):
        for entry in part.entries:
            by_image[entry.image].append((entry, words if part.unlisted == "no" else {}))

    entries = []
    for image in sorted(by_image):
        entry = _joined([said for said, _ in by_image[image]])
        if both := [word for word in entry.labels if word in entry.denied]:
            detail = f"the label files say both yes and no to {listing(both)}; it counts as yes"
            problems.append(Problem("conflict", image, detail))
        settled = {k: w for said, words in by_image[image] if said.listed for k, w in words.items()}
        if not complete:
            entry.denied = [*entry.denied, *settled.values()]  # where a yes will win
        elif entry.listed and not unlisted_was_given:
            entry.ignored = [word for key, word in every_word.items() if key not in settled]
        entries.append(entry)
    return Annotations(
        " and ".join(dict.fromkeys(part.format for part in parts)),
        entries,
        problems=problems,
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
        unlisted="no" if complete else "unknown",
        code_pages=sorted({code_page for part in parts for code_page in part.code_pages}),
    )


def _by_key(words: Iterable[str]) -> dict[str, str]:
    return {label_key(word): word for word in sorted(set(words))}


def _joined(entries: list[Entry]) -> Entry:
    splits = {entry.split: entry.place for entry in entries if entry.split}
    if len(splits) > 1:
        raise TagsmithError(f"{entries[0].image} is in two splits ({listing(splits.values())})")
    joined = replace(entries[0], split=next(iter(splits), None))
    for entry in entries[1:]:
        joined.absorb(entry)
    return joined
