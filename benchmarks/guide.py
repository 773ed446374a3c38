"""A `Project` with `fast` on a benchmark's training photos, whose tagger then tags the test photos
(VOC 2007's val), with its guide and without. One seed."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks import regimes
from benchmarks.archive import Archive
from benchmarks.common import Row
from tagsmith import Project
from tagsmith.core.metrics import summary


def measure() -> Iterator[Row]:
    for dataset in ("voc2007", "corel5k", "labelme"):
        with tempfile.TemporaryDirectory() as scratch:
            archive = Archive.of(dataset, Path(scratch), seed=0)
            given = {"none": None, "one keyword a photo": regimes.one_keyword(archive.truth, 0)}
            for labels, Y in (given | {"complete": archive.truth}).items():
                project = archive.project(Y, preset="fast")
                row = {"data": dataset, "labels": labels, "mAP, F1": _figures(archive, project)}
                yield row | {"without": "" if Y is None else _figures(archive, _unguided(project))}


def _unguided(project: Project) -> Project:
    params = (yaml := YAML()).load(file := project.folder / "params.yaml")
    del params["extractors"]["fast"]["guide"]
    yaml.dump(params, file)
    return project


def _figures(archive: Archive, project: Project) -> str:
    figures = summary(archive.new_truth, *archive.tagged(project.train(), archive.new_photos))
    return f"{100 * figures['map']:.1f}, {100 * figures['f1_thresholded']:.1f}"
