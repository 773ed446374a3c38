"""PASCAL VOC's and MIT LabelMe's XML: a file per image, which lists named objects."""

from pathlib import Path

from lxml import etree

from tagsmith.core.errors import TagsmithError
from tagsmith.core.text import read_bytes
from tagsmith.core.xml import parse_xml
from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.source import LabelSource

UNLISTED: Unlisted = "no"


def recognises(source: LabelSource) -> bool:
    return any(source.containing(".xml", f"<annotation{end}") for end in "> ")


def read(source: LabelSource) -> list[Entry]:
    def read_file(path: Path) -> tuple[list[str], str | None]:
        root = parse_xml(read_bytes(path), path)
        if root.tag != "annotation":
            raise TagsmithError(f"{path} is not an <annotation>")
        clear, difficult = object_labels(root)
        # Only the benchmark's protocol sets difficult objects aside. They are in the picture.
        return clear + difficult, root.findtext("filename")

    return source.one_per_file(source.files(".xml"), read_file)


def object_labels(annotation: etree._Element) -> tuple[list[str], list[str]]:
    """The names of the clear objects, and of the difficult ones. An object's parts give none."""
    clear: list[str] = []
    difficult: list[str] = []
    for item in annotation.iterfind("object"):
        if not _flag(item, "deleted"):
            (difficult if _flag(item, "difficult") else clear).append(item.findtext("name", ""))
    return clear, difficult


def _flag(item: etree._Element, name: str) -> bool:
    return item.findtext(name, "").strip().lower() in ("1", "true")
