"""From labels as people type them to words: one spelling each, and a place in their tree."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Self

from tagsmith.core.errors import TagsmithError
from tagsmith.core.keyword_paths import is_path, leaf_of, levels_of, path_of, tidy_path
from tagsmith.core.words import label_key
from tagsmith.labels.annotations import Annotations
from tagsmith.labels.tree import Tree

Synonyms = Mapping[str, str | None]


class Spelling:
    """Gives each word its commonest spelling, after replacing synonyms. A dropped word gets "".

    A path such as `Places|Oslo` gets its name in `tree`, by default that of the `typed` labels.
    """

    def __init__(self, typed: Iterable[str], synonyms: Synonyms, tree: Tree | None = None) -> None:
        counts, targets = Counter(typed), [new for new in synonyms.values() if new]
        self.tree = tree or Tree(counts.elements())
        self._replacements = {_key(old): new or "" for old, new in synonyms.items()}
        self._by_key = {label_key(name): name for name in map(self.tree.name, targets)}
        self._known: dict[str, str] = {}
        uses: Counter[str] = Counter()
        for word, count in counts.items():
            uses[self._follow(word)] += count
        for word in sorted(uses, key=lambda word: (-uses[word], word.swapcase())):
            self._by_key.setdefault(label_key(word), word)
        self._chosen_paths = list(filter(is_path, targets))
        self._at_root = {label_key(word) for word in counts if not is_path(word)}

    @classmethod
    def among(
        cls,
        vocabulary: Sequence[str],
        places: Mapping[str, Sequence[str]],
        synonyms: Synonyms | None = None,
        labels: Iterable[str] = (),
    ) -> Self:
        """Of a manifest's or a bundle's words. `labels` may come from another tree."""
        names = {word: word for word in vocabulary if is_path(word)}
        names |= {path_of(levels): word for word, levels in places.items()}
        return cls(vocabulary, synonyms or {}, Tree(labels, names, spoken_of=vocabulary))

    def __call__(self, word: str) -> str:
        if word not in self._known:
            meant = self._follow(word)
            self._known[word] = self._by_key.setdefault(label_key(meant), meant)
        return self._known[word]

    def knows(self, word: str) -> bool:
        return label_key(self._follow(word)) in self._by_key

    def with_zeros(self, word: str) -> str:
        """A spreadsheet saves the word 007 as 7."""
        if word.isdigit() and not self.knows(word):
            return next((known for known in self._by_key if known.lstrip("0") == word), word)
        return word

    def of_all(self, words: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, map(self, words))))

    def places(self, words: Sequence[str]) -> dict[str, list[str]]:
        """The levels of those that have a place in the tree. A renamed word keeps its parents."""
        places: dict[str, list[str]] = {}
        for path in (*self._chosen_paths, *self.tree.paths):
            if label_key(leaf_of(word := self(path))) == label_key(leaf_of(path)):
                places.setdefault(word, levels_of(path))
        for path in (*self.tree.paths, *self.tree.names, *filter(is_path, words)):
            if label_key(word := self(path)) not in self._at_root:
                places.setdefault(word, levels_of(path))
        return {word: [*places[word][:-1], leaf_of(word)] for word in words if word in places}

    def _follow(self, label: str) -> str:
        seen: list[str] = []
        while (key := self._synonym_key(label)) in self._replacements:
            label = self._replacements[key]
            if self._synonym_key(label) == key:  # only a choice of spelling, or of place
                break
            if key in seen:
                raise TagsmithError(f"synonyms: {' -> '.join([*seen, key])} goes in a circle")
            seen.append(key)
        return self.tree.name(label)

    def _synonym_key(self, label: str) -> str:
        """A synonym for a path comes before one for its name."""
        return key if (key := _key(label)) in self._replacements else _key(self.tree.name(label))


def _key(label: str) -> str:
    return label_key(tidy_path(label))


def labels_in(annotations: Annotations) -> Iterator[str]:
    return (w for e in annotations.entries for w in (*e.labels, *e.denied, *e.ignored))


def unify(annotations: Annotations, synonyms: Synonyms, tree: Tree | None = None) -> Spelling:
    """Respell the annotations in place."""
    spelling = Spelling(labels_in(annotations), synonyms, tree)
    for entry in annotations.entries:
        yes, no, unknown = (
            set(spelling.of_all(words)) for words in (entry.labels, entry.denied, entry.ignored)
        )
        entry.labels, entry.denied = sorted(yes), sorted(no - yes)
        entry.ignored = sorted(unknown - yes - no)
    if annotations.vocabulary:
        annotations.vocabulary = spelling.of_all(annotations.vocabulary)
    return spelling


def commonest(
    vocabulary: list[str], known: Iterable[Iterable[str]], min_count: int, max_labels: int | None
) -> list[str]:
    """Cut the vocabulary by how often each label occurs in `known`, keeping its order."""
    counts = Counter(label for labels in known for label in labels)
    kept = set(sorted(vocabulary, key=lambda label: -counts[label])[:max_labels])
    return [label for label in vocabulary if label in kept and counts[label] >= min_count]
