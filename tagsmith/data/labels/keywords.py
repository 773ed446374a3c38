"""The photos' own XMP and IPTC keywords. A photo without any is unlabelled."""

from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import progress
from tagsmith.data.annotations import Entry, Problem
from tagsmith.data.labels.source import LabelSource
from tagsmith.data.metadata import keywords_by_people


def recognises(source: LabelSource) -> bool:
    return bool(read(source))


def read(source: LabelSource) -> list[Entry]:
    entries = []
    for image in progress(source.index.images, "reading keywords", len(source.index.images)):
        try:
            keywords = keywords_by_people(source.index.folder / image)
        except TagsmithError as error:
            source.problems.append(Problem("unreadable", image, str(error)))
            continue
        notes = {level for levels in keywords if levels[0] == "darktable" for level in levels}
        if labels := [levels[-1] for levels in keywords if levels[-1] not in notes]:
            entries.append(Entry(image, list(dict.fromkeys(labels)), place=image))
    return entries
