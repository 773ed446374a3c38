"""Two people, two branches and a remote, and then a promoted model on another machine."""

import base64
import csv
import shutil

import pandas as pd
import pytest
import requests
from helpers import TAGSMITH, run, stages_run, use_tiny_backbone

from benchmarks.processes import background, free_port, listening, wait_until
from tagsmith import Project, Tagger
from tagsmith.datasets.demo import scene
from tagsmith.project.wording import rewording
from tagsmith.project.workspace import Workspace

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("teams")]


def add_scenes(clone, numbers):
    with (clone / "photos/labels.csv").open("a", newline="") as file:
        for number in numbers:
            image, labels = scene(number)
            image.save(clone / f"photos/{number}.jpg")
            csv.writer(file, lineterminator="\n").writerow([f"{number}.jpg", "; ".join(labels)])


def publish(clone):
    run(clone, "dvc", "push")
    run(clone, "git", "add", "--all")
    run(clone, "git", "commit", "-m", "Train")
    run(clone, "git", "push", "origin", "HEAD")


def manifest(clone):
    return pd.read_parquet(clone / "data/images/manifest.parquet").set_index("id")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("team")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{home}/team.db")
        yield home


@pytest.fixture(scope="module")
def branches(home, scenes, tiny_weights):
    """Each adds photos, rows to the labels inside DVC's folder, a word and an answer."""
    ana, ben = home / "ana", home / "ben"
    run(home, "git", "init", "--bare", "--initial-branch=main", "hub")
    run(home, *TAGSMITH, "init", ana, "--images", scenes, "--share-images")
    use_tiny_backbone(ana, tiny_weights)
    run(ana, "git", "branch", "-M", "main")
    run(ana, "git", "remote", "add", "origin", home / "hub")
    run(ana, "dvc", "remote", "add", "--default", "team", home / "remote")
    run(ana, "dvc", "repro")
    publish(ana)
    run(home, "git", "clone", "hub", ben)
    run(ben, "dvc", "pull")
    for clone, numbers in ((ana, range(100, 112)), (ben, range(112, 124))):
        run(clone, "git", "switch", "-c", clone.name)
        add_scenes(clone, numbers)
        with rewording(Workspace.open(clone)) as wording:
            wording.add(f"{clone.name}'s word")
        Project.open(clone).answer(f"{clone.name}'s word", {clone / "photos/scene-000.jpg": True})
        assert "is a challenger" in run(clone, "dvc", "repro").stderr
        publish(clone)
    return manifest(ana), manifest(ben)


@pytest.fixture(scope="module")
def merged(home, branches):
    run(ana := home / "ana", "git", "switch", "main")
    run(ana, "git", "fetch")
    for branch in ("origin/ana", "origin/ben"):
        run(ana, "git", "merge", "--no-edit", branch)
    run(ana, *TAGSMITH, "merge")
    publish(ana)
    return ana


def test_a_merge_keeps_every_label_answer_and_split(merged, branches):
    after = manifest(merged)
    assert len(after) == 84
    for before in branches:
        assert after.loc[before.index, "split"].equals(before["split"])
        assert all(set(words) <= set(after.labels[id]) for id, words in before.labels.items())
    assert {"ana's word", "ben's word"} <= set(after.labels["scene-000.jpg"])


def test_the_other_clone_follows_without_training_again(home, merged):
    run(ben := home / "ben", "git", "switch", "main")
    run(ben, "git", "pull")
    run(ben, "dvc", "pull")
    assert stages_run(run(ben, "dvc", "repro")) == set()
    assert run(ben, "git", "status", "--porcelain").stdout == ""


def test_the_promoted_model_is_served_by_alias_from_outside_the_project(merged, tmp_path):
    assert (
        "Version 4 of tagsmith-images is the champion" in run(merged, *TAGSMITH, "promote").stdout
    )
    photo, port = shutil.copy(merged / "photos/100.jpg", tmp_path / "a.jpg"), free_port()
    serve = ("serve", "--model", "models:/tagsmith-images@champion", "--port", port)
    with background(tmp_path, *TAGSMITH, *serve, TAGSMITH_CACHE=tmp_path / "cache") as server:
        wait_until(lambda: listening(port), server)
        request = {"inputs": {"image": [base64.b64encode(photo.read_bytes()).decode()]}}
        answer = requests.post(f"http://127.0.0.1:{port}/invocations", json=request, timeout=60)
    [expected] = Tagger.load(merged / "models/images/best").tag(photo)
    assert answer.json()["predictions"][0]["tags"] == pytest.approx(expected.tags, abs=1e-4)
    assert "Version 1 against version 4" in run(merged, *TAGSMITH, "promote", "--back").stdout
