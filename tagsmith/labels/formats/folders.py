"""A folder per label. A photo copied into several folders has all their labels."""

from collections import defaultdict

from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.source import LabelSource
from tagsmith.photos.inventory import survey

UNLISTED: Unlisted = "unknown"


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
    labelled = _labelled(source)
    facts = survey(source.index.folder / image for image in labelled)
    by_photo: dict[str, list[str]] = defaultdict(list)
    entries = []
    for (image, labels), photo in zip(labelled.items(), facts, strict=True):
        shared = by_photo[photo.identity or image]  # an unreadable one is reported later
        shared.extend(labels)
        entries.append(Entry(image, shared, place=image))
    return entries
