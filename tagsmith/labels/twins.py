"""Knowing a photo by its RAW file and by its JPEG, whichever of them is there."""

from dataclasses import replace
from pathlib import Path

from tagsmith.labels.collection import survey_folder
from tagsmith.labels.image_names import ImageIndex
from tagsmith.photos.inventory import PhotoFacts, survey
from tagsmith.photos.twins import TwinRecord


def survey_with_twins(index: ImageIndex, file: Path) -> tuple[dict[str, PhotoFacts], TwinRecord]:
    """`file` holds the twins of earlier runs."""
    surveyed = survey_folder(index.folder, index.images)
    pairs = [(image, twin) for image in index.images for twin in index.twins.get(image, ())]
    raws = survey((index.folder / twin for _, twin in pairs), quick=True)
    record = TwinRecord(
        file,
        ((surveyed[i].identity, raw.identity) for (i, _), raw in zip(pairs, raws, strict=True)),
    )
    for image, facts in surveyed.items():
        if aliases := record.aliases(facts.identity):
            surveyed[image] = replace(facts, aliases=aliases)
    return surveyed, record
