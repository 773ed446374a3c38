"""From labels as people type them to one spelling each."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from tagsmith.core.errors import TagsmithError
from tagsmith.core.words import label_key, tidy
from tagsmith.labels.annotations import Entry


def unify(entries: list[Entry], synonyms: Mapping[str, str | None]) -> list[Entry]:
    """Give each label its commonest spelling, after replacing synonyms (None drops a label)."""
    replacements = {label_key(old): new or "" for old, new in synonyms.items()}
    typed = Counter(label for entry in entries for label in (*entry.labels, *entry.ignored))
    meant = {label: tidy(_follow(label, replacements)) for label in typed}
    uses: Counter[str] = Counter()
    for label, count in typed.items():
        uses[meant[label]] += count
    spelling = {label_key(new): tidy(new) for new in replacements.values()}
    for label in sorted(uses, key=lambda label: (-uses[label], label.swapcase())):
        spelling.setdefault(label_key(label), label)
    final = {label: spelling[label_key(meant[label])] for label in typed}

    def spelled(labels: Iterable[str]) -> set[str]:
        return {final[label] for label in labels} - {""}

    return [
        replace(
            entry,
            labels=sorted(spelled(entry.labels)),
            ignored=sorted(spelled(entry.ignored) - spelled(entry.labels)),
        )
        for entry in entries
    ]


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
