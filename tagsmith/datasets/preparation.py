"""From labelled images to a manifest."""

import posixpath
from pathlib import Path

import pandas as pd

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import digest, write_text
from tagsmith.core.manifest import Manifest
from tagsmith.core.words import label_key, tidy
from tagsmith.datasets.settings import DatasetSettings, SplitSettings
from tagsmith.datasets.splits import assign_splits
from tagsmith.labels.collection import Collection
from tagsmith.labels.vocabulary import commonest
from tagsmith.photos.duplicates import duplicate_groups


def build_manifest(collection: Collection, settings: DatasetSettings, ledger: Path) -> Manifest:
    """`ledger` remembers each image's split from run to run; it is read, then updated."""
    entries, facts = collection.annotations.entries, collection.facts
    ids = [entry.image for entry in entries]
    hashes = [image.hash for image in facts]
    folders = [posixpath.dirname(path) for path in ids]
    groups = duplicate_groups(
        hashes,
        [image.look for image in facts],
        folders if settings.split.keep_together == "folders" else None,
    )
    splits = assign_splits(
        ids,
        [entry.labels for entry in entries],
        groups.tolist(),
        [entry.split for entry in entries],
        _recall_splits(ledger, settings.split, ids, hashes),
        settings.split,
    )
    images = pd.DataFrame(
        {"id": ids, "path": ids, "hash": hashes, "group": groups, "split": splits}
    )
    _record_splits(ledger, settings.split, images)

    known = [entry.labels for entry, split in zip(entries, splits, strict=True) if split != "test"]
    every = collection.annotations.vocabulary or []
    every = every + sorted({label for entry in entries for label in entry.labels} - set(every))
    vocabulary = commonest(every, known, settings.min_count, settings.max_labels)
    spelling = {label_key(label): label for label in every}
    words = [spelling.setdefault(label_key(word), tidy(word)) for word in settings.words]
    vocabulary = [label for label in dict.fromkeys(vocabulary + words) if label]
    if not vocabulary:
        raise TagsmithError("no label is left; give some images tags, or lower min_count")
    kept = set(vocabulary)
    images["labels"] = [[label for label in entry.labels if label in kept] for entry in entries]
    images["ignored"] = [[label for label in entry.ignored if label in kept] for entry in entries]
    return Manifest(images, vocabulary)


def _recall_splits(
    ledger: Path, settings: SplitSettings, ids: list[str], hashes: list[str]
) -> list[str | None]:
    """An image is known by its content or its name, so it may be renamed or retouched."""
    lines = ledger.read_text().splitlines() if ledger.exists() else []
    known: dict[str, str] = {}
    if lines[:1] == [_heading(settings)]:
        for line in lines[1:]:
            *keys, split = line.split(" ")
            known |= dict.fromkeys(keys, split)
    return [
        known.get(content[:16]) or known.get(digest(name))
        for name, content in zip(ids, hashes, strict=True)
    ]


def _record_splits(ledger: Path, settings: SplitSettings, images: pd.DataFrame) -> None:
    rows = zip(images["id"], images["hash"], images["split"], strict=True)
    lines = sorted(f"{digest(name)} {content[:16]} {split}" for name, content, split in rows)
    write_text(ledger, "\n".join([_heading(settings), *lines, ""]))


def _heading(settings: SplitSettings) -> str:
    return f"# hash of name, hash of content, split; for {settings.model_dump_json()}"
