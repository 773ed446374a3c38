"""A folder per label. A photo copied into several folders has all their labels."""

from collections import defaultdict

from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.source import LabelSource
from tagsmith.photos.inventory import survey

UNLISTED: Unlisted = "unknown"


def _labelled(source: LabelSource) -> dict[str, list[str]]:
    index = source.index
    return {image: labels for image in index.images if (labels := _folders_of(image, index))}


def _folders_of(image: str, index: ImageIndex) -> list[str]:
    """But for the one that names its split, and the one that the user named."""
    top = image.count("/") - index.below_its_top(image).count("/")
    levels = enumerate(image.split("/")[:-1])
    return [name for level, name in levels if level >= top and level != index.split_level]


def recognises(source: LabelSource) -> bool:
    return len({tuple(labels) for labels in _labelled(source).values()}) > 1


def read(source: LabelSource) -> list[Entry]:
    labelled = _labelled(source)
    facts = survey((source.index.folder / image for image in labelled), quick=True)
    by_photo: dict[str, list[str]] = defaultdict(list)
    entries = []
    for (image, labels), photo in zip(labelled.items(), facts, strict=True):
        shared = by_photo[photo.identity or image]  # an unreadable one is reported later
        shared.extend(labels)
        entries.append(Entry(image, shared, place=image))
    return entries
