"""A folder per label. A photo copied into several folders has all their labels."""

from collections import defaultdict

from tagsmith.labels.annotations import Entry
from tagsmith.labels.source import LabelSource
from tagsmith.photos.images import UnreadableImageError
from tagsmith.photos.inventory import content_hasher


def _labelled(source: LabelSource) -> dict[str, list[str]]:
    splits = source.index.split_level
    folders = {
        image: [name for level, name in enumerate(image.split("/")[:-1]) if level != splits]
        for image in source.index.images
    }
    return {image: labels for image, labels in folders.items() if labels}


def recognises(source: LabelSource) -> bool:
    return len({tuple(labels) for labels in _labelled(source).values()}) > 1


def read(source: LabelSource) -> list[Entry]:
    hash_of = content_hasher()
    by_content: dict[str, list[str]] = defaultdict(list)
    entries = []
    for image, labels in _labelled(source).items():
        try:
            shared = by_content[hash_of(source.index.folder / image)]
        except UnreadableImageError:
            shared = []  # reported with the other unreadable images
        shared.extend(labels)
        entries.append(Entry(image, shared, place=image))
    return entries
