"""CVAT's XML for images: every shape or tag on an image gives its label."""

from tagsmith.data.annotations import Entry
from tagsmith.data.labels.names import split_named
from tagsmith.data.labels.source import LabelSource
from tagsmith.data.text import read_bytes
from tagsmith.data.xml import parse_xml


def recognises(source: LabelSource) -> bool:
    return bool(source.containing(".xml", "<annotations"))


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
