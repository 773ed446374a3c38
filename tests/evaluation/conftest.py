import shutil
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
from helpers import use_tiny_backbone

from tagsmith import Project
from tagsmith.datasets.demo import scene

MARKUP = "<b>x</b>"
LONG_NAME = "a_site_visit_in_the_spring_of_the_year/camera_two_north_gate_{}.jpg"


@dataclass
class Site:
    """Two bundles, and new photos with their labels. In all, "boat" is called `MARKUP`."""

    good: Path
    poor: Path
    photos: Path
    labels: Path
    truth: dict[str, list[str]]


def renamed(words):
    return [MARKUP if word == "boat" else word for word in words]


@pytest.fixture(scope="session")
def site(tmp_path_factory, scenes, tiny_weights):
    root = tmp_path_factory.mktemp("site")
    old = shutil.copytree(scenes, root / "old", ignore=shutil.ignore_patterns("*.csv"))
    taught = {path.name: renamed(scene(n)[1]) for n, path in enumerate(sorted(old.iterdir()))}
    few = {name: [w for w in words if w != "sun"] for name, words in list(taught.items())[:16]}
    for name, labels in (("good", taught), ("poor", few)):
        project = Project.create(root / f"{name}-project", old, labels, unlisted="no")
        use_tiny_backbone(project.folder, tiny_weights)
        project.train().save(root / name)
    truth = {}
    for number in range(100, 180):
        (path := root / "new" / LONG_NAME.format(number)).parent.mkdir(parents=True, exist_ok=True)
        image, words = scene(number)
        image.save(path)
        truth[LONG_NAME.format(number)] = renamed(words)
    table = pd.DataFrame({"image": list(truth), "tags": map(";".join, truth.values())})
    table.to_csv(root / "new.csv", index=False)
    return Site(root / "good", root / "poor", root / "new", root / "new.csv", truth)
