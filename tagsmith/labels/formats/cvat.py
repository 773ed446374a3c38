"""CVAT's XML for images: every shape or tag on an image gives its label."""

from tagsmith.core.text import read_bytes
from tagsmith.core.xml import parse_xml
from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.image_names import split_named
from tagsmith.labels.source import LabelSource

UNLISTED: Unlisted = "no"


def recognises(source: LabelSource) -> bool:
    return source.containing(".xml", "<annotations")


def read(source: LabelSource) -> list[Entry]:
    return [
        Entry(
            source.beside(path, image.get("name", "")),
            [label for shape in image.iterfind("*") if (label := shape.get("label"))],
            split=split_named(image.get("subset", "")),
            place=f"{source.name(path)} line {image.sourceline}",
        )
        for path in source.files(".xml")
        for image in parse_xml(read_bytes(path), path).iterfind("image")
    ]
