"""The photos' own XMP and IPTC keywords. A photo without any is unlabelled."""

from pathlib import Path

from tagsmith.cache.files import per_file
from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import progress
from tagsmith.labels.annotations import Entry, Problem, Unlisted
from tagsmith.labels.source import LabelSource
from tagsmith.photos.keywords import keywords_by_people, sidecars_of

UNLISTED: Unlisted = "unknown"
VERSION = 1
"""Raise it when the same files would give other keywords, since they are cached."""


def read(source: LabelSource) -> list[Entry]:
    remembered = per_file(
        f"keywords-{VERSION}",
        _labels,
        also=sidecars_of,
    )
    entries = []
    for image in progress(source.index.images, "reading keywords", len(source.index.images)):
        try:
            if labels := remembered(source.index.folder / image):
                entries.append(Entry(image, labels, place=image))
        except (TagsmithError, OSError) as error:
            source.problems.append(Problem("unreadable", image, str(error)))
    return entries


def _labels(photo: Path) -> list[str]:
    keywords = keywords_by_people(photo)
    notes = {level for levels in keywords if levels[0] == "darktable" for level in levels}
    return list(dict.fromkeys(levels[-1] for levels in keywords if levels[-1] not in notes))
