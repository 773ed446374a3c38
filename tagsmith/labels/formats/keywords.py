"""The photos' own keywords, as paths. A photo without any is unlabelled."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from tagsmith.cache.files import per_file
from tagsmith.core.errors import TagsmithError
from tagsmith.core.keyword_paths import path_of, tidy_path
from tagsmith.core.progress import progress
from tagsmith.labels.annotations import Entry, Problem, Unlisted
from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.managers import persons_keywords
from tagsmith.labels.source import LabelSource
from tagsmith.photos.inventory import PhotoFacts
from tagsmith.photos.keywords import said_by_people
from tagsmith.photos.sidecar_files import sidecars_of

UNLISTED: Unlisted = "unknown"
VERSION = 2
"""Raise it when the same files would give other keywords, since they are cached."""


def read(source: LabelSource) -> list[Entry]:
    said = _said(source.index, source.index.images, source.problems)
    return [Entry(image, labels, place=image) for image, labels, _ in said if labels]


def deleted_tags(index: ImageIndex, surveyed: Mapping[str, PhotoFacts]) -> dict[str, list[str]]:
    """The model's tags that people deleted in a manager, whatever the labels' format."""
    with_sidecar = {name[:-4] for name in index.files if name.lower().endswith(".xmp")}
    images = [
        image
        for image in index.images
        if {image, image.rpartition(".")[0], *index.twins.get(image, ())} & with_sidecar
        or (image in surveyed and surveyed[image].has_our_record)
    ]
    return {image: deleted for image, _, deleted in _said(index, images, []) if deleted}


def _said(
    index: ImageIndex, images: list[str], problems: list[Problem]
) -> Iterator[tuple[str, list[str], list[str]]]:
    remembered = per_file(f"keywords-{VERSION}", _labels_and_deletions, also=sidecars_of)
    for image in progress(images, "reading keywords", len(images)):
        try:
            given, gone = zip(*map(remembered, index.files_of(image)), strict=True)
        except (TagsmithError, OSError) as error:
            problems.append(Problem("unreadable", image, str(error)))
        else:
            labels = list(dict.fromkeys(chain(*given)))  # of a JPEG and of its RAW twin
            yield image, labels, [w for w in dict.fromkeys(chain(*gone)) if w not in labels]


def _labels_and_deletions(photo: Path) -> tuple[list[str], list[str]]:
    keywords, deleted = said_by_people(photo)
    paths = list(dict.fromkeys(tidy_path(path_of(keyword)) for keyword in keywords))
    return persons_keywords(paths), deleted
