"""Reading a data set's images and labels, for `plan` and `prepare`."""

from tagsmith.datasets.benchmarks import corel5k, siftflow, voc
from tagsmith.labels.collection import Collection, collect
from tagsmith.labels.reading import read_labels
from tagsmith.project.workspace import Workspace

READERS = {"corel5k": corel5k, "labelme": siftflow, "voc2007": voc, "voc2012": voc}


def read_collection(space: Workspace) -> Collection:
    settings = space.settings
    if reader := READERS.get(space.name):
        annotations = reader.read(space.images)
    else:
        annotations = read_labels(space.images, settings.labels, settings.options)
    return collect(space.images, annotations, settings.synonyms, space.corrections)
