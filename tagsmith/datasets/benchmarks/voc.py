"""PASCAL VOC (Everingham et al.). Its `val` is our test split: 2012's test labels are secret."""

from pathlib import Path

from tagsmith.core.xml import parse_xml
from tagsmith.datasets.benchmarks import folder_with
from tagsmith.labels.annotations import Annotations, Entry
from tagsmith.labels.formats.xml_objects import object_labels


def read(root: Path) -> Annotations:
    folder = folder_with("ImageSets/Main/train.txt", root, "PASCAL VOC")
    entries = []
    for theirs, split in (("train", "train"), ("val", "test")):
        for name in (folder / f"ImageSets/Main/{theirs}.txt").read_text().split():
            path = folder / f"Annotations/{name}.xml"
            labels, difficult = object_labels(parse_xml(path.read_bytes(), path))
            image = (folder / f"JPEGImages/{name}.jpg").relative_to(root).as_posix()
            entries.append(Entry(image, labels, difficult, split))
    classes = {label for entry in entries for label in entry.labels + entry.ignored}
    return Annotations("PASCAL VOC", entries, sorted(classes))
