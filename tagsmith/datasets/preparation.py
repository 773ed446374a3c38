"""From a collection of photos and what is known of them to a manifest."""

import posixpath
from pathlib import Path

import pandas as pd

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.manifest import WORD_COLUMNS, Manifest
from tagsmith.core.words import label_key
from tagsmith.datasets.ledger import Ledger
from tagsmith.datasets.settings import DatasetSettings
from tagsmith.datasets.splits import assign_splits
from tagsmith.labels.annotations import Annotations
from tagsmith.labels.collection import Collection
from tagsmith.labels.vocabulary import Spelling, commonest
from tagsmith.photos.duplicates import duplicate_groups

ENOUGH_TO_SET_ASIDE = 50
"""Fewer keyworded photos are all learned from: a handful would measure nothing."""


def build_manifest(collection: Collection, settings: DatasetSettings, ledger: Path) -> Manifest:
    """`ledger` remembers each photo's split from run to run; it is read, then updated."""
    annotations, facts = collection.annotations, collection.facts
    entries = annotations.entries
    ids, identities = [entry.image for entry in entries], [photo.identity for photo in facts]
    by_folder = settings.split.keep_together == "folders"
    groups = duplicate_groups(
        identities,
        [photo.perceptual_hash for photo in facts],
        [posixpath.dirname(path) for path in ids] if by_folder else None,
    ).tolist()
    splits = _splits(collection, groups, settings, Ledger(ledger, settings.split))
    vocabulary = _vocabulary(collection, splits, settings)

    images = pd.DataFrame({"id": ids, "path": ids, "hash": identities, "group": groups})
    images["rendition"] = [photo.rendition for photo in facts]
    images["split"], kept = splits, set(vocabulary)
    for column in WORD_COLUMNS:
        images[column] = [[w for w in getattr(entry, column) if w in kept] for entry in entries]
    rest = "omitted" if annotations.are_keywords else annotations.unlisted
    images["rest"] = [rest if entry.listed else "unknown" for entry in entries]
    in_files = _words_in_files(annotations)
    return Manifest(
        images,
        vocabulary,
        open_words=[word for word in vocabulary if word not in in_files],
        descriptions=_respelt(settings.descriptions, collection.spelling),
        word_targets=_respelt(settings.targets, collection.spelling),
        synonyms=settings.synonyms,
        places=collection.spelling.places(vocabulary),
    )


def _splits(
    collection: Collection, groups: list[int], settings: DatasetSettings, ledger: Ledger
) -> list[str]:
    """Listed photos are shared out. The others are learned from, unless a near-copy is held out."""
    entries, facts = collection.annotations.entries, collection.facts
    earlier = [ledger.split_of(e.image, photo) for e, photo in zip(entries, facts, strict=True)]
    rows = [row for row, entry in enumerate(entries) if entry.listed or earlier[row] or entry.split]
    few = sum(entry.listed for entry in entries) < ENOUGH_TO_SET_ASIDE
    if few and collection.annotations.unlisted == "unknown":
        held_out = any((entries[row].split or earlier[row]) in ("val", "test") for row in rows)
        rows = rows if held_out else []
    shared = assign_splits(
        [entries[row].image for row in rows],
        [entries[row].labels for row in rows],
        [groups[row] for row in rows],
        [entries[row].split for row in rows],
        [earlier[row] for row in rows],
        settings.split,
    )
    own = dict(zip(rows, shared, strict=True))
    of_group = {groups[row]: split for row, split in own.items() if split != "train"}
    splits = [own.get(row) or of_group.get(group, "train") for row, group in enumerate(groups)]
    ledger.record(
        (entry.image, facts[row], splits[row])
        for row, entry in enumerate(entries)
        if row in own or entry.answered
    )
    return splits


def _vocabulary(collection: Collection, splits: list[str], settings: DatasetSettings) -> list[str]:
    entries, declared = collection.annotations.entries, collection.annotations.vocabulary or []
    used = {word for entry in entries for word in (*entry.labels, *entry.denied)}
    known = [entry.labels for entry, split in zip(entries, splits, strict=True) if split != "test"]
    every = declared + sorted(used - set(declared))
    kept = commonest(every, known, settings.min_count, settings.max_labels)
    taught = {word for entry in entries for word in entry.answered if word not in entry.corrected}
    return collection.spelling.of_all([*kept, *settings.words, *sorted(taught)])


def _respelt[Setting](by_word: dict[str, Setting], spelling: Spelling) -> dict[str, Setting]:
    """A word's own setting comes before one that it had under another name."""
    own_last = sorted(by_word, key=lambda w: label_key(spelling(w)) == label_key(w))
    respelt = {spelling(word): by_word[word] for word in own_last}
    return {word: setting for word, setting in respelt.items() if word and setting}


def _words_in_files(annotations: Annotations) -> set[str]:
    return set(annotations.vocabulary or []) | {
        word
        for entry in annotations.entries
        for word in (*entry.labels, *entry.denied, *entry.ignored)
        if word not in entry.answered
    }


def require_words(manifest: Manifest) -> None:
    if not manifest.vocabulary:
        raise TagsmithError(
            "there is no word to learn; add one with `tagsmith review` or under `words` in "
            "params.yaml, give some photos labels, or lower min_count"
        )
    if strangers := [word for word in manifest.word_targets if word not in manifest.vocabulary]:
        raise TagsmithError(
            f"params.yaml has targets for {listing(map(repr, strangers))}, but the words are "
            f"{listing(map(repr, manifest.vocabulary), 20)}"
        )
