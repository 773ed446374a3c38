"""From labels as people type them to one spelling each."""

from collections import Counter
from collections.abc import Iterable, Mapping

from tagsmith.core.errors import TagsmithError
from tagsmith.core.words import label_key, tidy
from tagsmith.labels.annotations import Annotations


class Spelling:
    """Gives each word its commonest spelling, after replacing synonyms. A dropped word gets ""."""

    def __init__(self, typed: Iterable[str], synonyms: Mapping[str, str | None]) -> None:
        self._replacements = {label_key(old): new or "" for old, new in synonyms.items()}
        self._by_key = {label_key(new): tidy(new) for new in self._replacements.values()}
        self._known: dict[str, str] = {}
        uses: Counter[str] = Counter()
        for word, count in Counter(typed).items():
            uses[tidy(_follow(word, self._replacements))] += count
        for word in sorted(uses, key=lambda word: (-uses[word], word.swapcase())):
            self._by_key.setdefault(label_key(word), word)

    def __call__(self, word: str) -> str:
        if word not in self._known:
            meant = tidy(_follow(word, self._replacements))
            self._known[word] = self._by_key.setdefault(label_key(meant), meant)
        return self._known[word]

    def knows(self, word: str) -> bool:
        return label_key(_follow(word, self._replacements)) in self._by_key

    def with_zeros(self, word: str) -> str:
        """A spreadsheet saves the word 007 as 7."""
        if word.isdigit() and not self.knows(word):
            return next((known for known in self._by_key if known.lstrip("0") == word), word)
        return word

    def of_all(self, words: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self, words))))


def unify(annotations: Annotations, synonyms: Mapping[str, str | None]) -> Spelling:
    """Respell the annotations in place."""
    entries = annotations.entries
    spelling = Spelling((w for e in entries for w in (*e.labels, *e.denied, *e.ignored)), synonyms)
    for entry in entries:
        yes, no, unknown = (
            set(spelling.of_all(words)) for words in (entry.labels, entry.denied, entry.ignored)
        )
        entry.labels, entry.denied = sorted(yes), sorted(no - yes)
        entry.ignored = sorted(unknown - yes - no)
    if annotations.vocabulary:
        annotations.vocabulary = spelling.of_all(annotations.vocabulary)
    return spelling


def _follow(label: str, replacements: Mapping[str, str]) -> str:
    seen: list[str] = []
    while (key := label_key(label)) in replacements:
        label = replacements[key]
        if label_key(label) == key:  # only a choice of spelling
            break
        if key in seen:
            raise TagsmithError(f"synonyms: {' -> '.join([*seen, key])} goes in a circle")
        seen.append(key)
    return label


def commonest(
    vocabulary: list[str], known: Iterable[Iterable[str]], min_count: int, max_labels: int | None
) -> list[str]:
    """Cut the vocabulary by how often each label occurs in `known`, keeping its order."""
    counts = Counter(label for labels in known for label in labels)
    kept = set(sorted(vocabulary, key=lambda label: -counts[label])[:max_labels])
    return [label for label in vocabulary if label in kept and counts[label] >= min_count]
