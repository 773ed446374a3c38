"""How keywords are spelled in XMP's three fields, so that a word stays one word.

Managers split on `/`, `|` or `,` and know no escape. In the fields that they read first, we write
look-alikes in place of these. A word that was written without them is put together on reading.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from tagsmith.core.keyword_paths import path_of, tidy_path
from tagsmith.core.words import label_key, tidy

FLAT = "dc:subject"
KEYWORD_FIELDS = {FLAT: "", "lr:hierarchicalSubject": "|", "digiKam:TagsList": "/"}
"""Each field, and what separates the levels of a keyword in it."""
SEPARATORS = "/|,"
LOOK_ALIKES = "\N{DIVISION SLASH}\N{DIVIDES}\N{SINGLE LOW-9 QUOTATION MARK}"
DISGUISE, REVEAL = str.maketrans(SEPARATORS, LOOK_ALIKES), str.maketrans(LOOK_ALIKES, SEPARATORS)

Keyword = tuple[str, ...]
"""Its levels, as in ("Places", "Oslo")."""
Tag = str | Sequence[str]
"""A word at the root, or the levels of one."""
Fields = dict[str, dict[str, Keyword]]
"""For each field, its texts and the keyword that each stands for."""


def as_keywords(tags: Iterable[Tag]) -> list[Keyword]:
    keywords = (filter(None, map(tidy, [tag] if isinstance(tag, str) else tag)) for tag in tags)
    return list(filter(None, map(tuple, keywords)))


def spelled(keyword: Keyword, separator: str) -> str:
    if not separator:
        return keyword[-1]
    return separator.join(level.translate(DISGUISE) for level in keyword)


def parsed(text: str, separator: str) -> Keyword:
    levels = text.split(separator) if separator else [text]
    return tuple(level.strip().translate(REVEAL) for level in levels if word_key(level))


@lru_cache(maxsize=4096)
def word_key(word: str) -> str:
    return label_key(word.translate(REVEAL))


def key(keyword: Keyword) -> Keyword:
    return tuple(map(word_key, keyword))


def leaves(keywords: Iterable[Keyword]) -> set[str]:
    return {word_key(keyword[-1]) for keyword in keywords}


def levels(keywords: Iterable[Keyword]) -> set[str]:
    return {word_key(level) for keyword in keywords for level in keyword}


def without(keywords: Iterable[Keyword], excluded: Iterable[Keyword]) -> list[Keyword]:
    keys = set(map(key, excluded))
    return [keyword for keyword in keywords if key(keyword) not in keys]


def other_than(keywords: Iterable[Keyword], others: Sequence[Keyword]) -> list[Keyword]:
    """Each once, unless it may mean one of the others, as `Oslo` and `Places|Oslo` may."""
    paths, any_leaf = set(map(_path_key, others)), leaves(others)
    at_root = leaves(keyword for keyword in others if len(keyword) == 1)
    return [
        keyword
        for path, keyword in {_path_key(keyword): keyword for keyword in keywords}.items()
        if path not in paths
        and word_key(keyword[-1]) not in (at_root if len(keyword) > 1 else any_leaf)
    ]


def _path_key(keyword: Keyword) -> str:
    return tidy_path(path_of(key(keyword)))


def rejoined(fields: Fields, words: Iterable[str], inherited: set[str], ours: set[str]) -> Fields:
    """Read the pieces of these words as the words. The keys in the two sets are no pieces."""
    present = levels(keyword for entries in fields.values() for keyword in entries.values())
    for word in words:
        if present.isdisjoint((_pieces(word, ",") | _pieces(word, "/|")) - {word_key(word)}):
            continue
        fields = {
            field: {text: _fused(keyword, word) for text, keyword in entries.items()}
            for field, entries in fields.items()
        }
        # Whoever wrote a field that holds the word did not split it, so the rest are no pieces.
        held = [levels(entries.values()) for entries in fields.values()]
        whole = [keys for keys in held if word_key(word) in keys]
        if not whole and word_key(word) not in inherited:
            continue
        genuine = inherited.union(ours, *whole)
        for entries in fields.values():
            _restore(entries, word, ",", genuine)
        # Only the flat field lists levels singly.
        _restore(fields[FLAT], word, "/|", genuine | levels(filed(fields)))
    return fields


def filed(fields: Fields) -> list[Keyword]:
    """The keywords of the fields that have levels."""
    return [k for field, entries in fields.items() if field != FLAT for k in entries.values()]


def _restore(entries: dict[str, Keyword], word: str, separators: str, genuine: set[str]) -> None:
    pieces = _pieces(word, separators) - genuine
    entries |= {text: (*k[:-1], word) for text, k in entries.items() if word_key(k[-1]) in pieces}


def _pieces(word: str, separators: str) -> set[str]:
    """Their keys, if a manager splits the word on one of the separators or on all."""
    splits = (re.split(f"[{on}]", word) for on in (*separators, separators))
    return {word_key(piece) for split in splits for piece in split}


def _fused(keyword: Keyword, word: str) -> Keyword:
    """("Bands", "AC", "DC") with AC/DC as one level."""
    wanted, parts = _parts([word]), _parts(keyword)
    offsets = accumulate((len(_parts([level])) for level in keyword), initial=0)
    level_at = {offset: number for number, offset in enumerate(offsets)}
    for offset, start in level_at.items():
        end = level_at.get(offset + len(wanted), 0)
        if end > start + 1 and parts[offset : offset + len(wanted)] == wanted:
            return (*keyword[:start], word, *keyword[end:])
    return keyword


def _parts(words: Iterable[str]) -> list[str]:
    return [word_key(part) for word in words for part in re.split("[/|]", word)]
