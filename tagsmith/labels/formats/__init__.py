"""The label formats that users bring, one to a module."""

from typing import Protocol

from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.formats import (
    coco,
    cvat,
    folders,
    keywords,
    label_studio,
    labelme_json,
    table,
    xml_objects,
    yolo,
)
from tagsmith.labels.source import LabelSource


class LabelFormat(Protocol):
    UNLISTED: Unlisted

    def read(self, source: LabelSource) -> list[Entry]: ...


class FileFormat(LabelFormat, Protocol):
    def recognises(self, source: LabelSource) -> bool: ...


IN_FILES: dict[str, FileFormat] = {
    "table": table,
    "coco": coco,
    "xml": xml_objects,
    "labelme-json": labelme_json,
    "cvat": cvat,
    "label-studio": label_studio,
    "yolo": yolo,
}
FORMATS: dict[str, LabelFormat] = {**IN_FILES, "keywords": keywords, "folders": folders}
