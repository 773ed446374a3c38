"""`--recall` and words' own targets, from params.yaml to every way of giving tags."""

import json

import numpy as np
import onnx
import pytest
from helpers import STORED, editing_params

from tagsmith import Tagger, TagsmithError
from tagsmith.app.archive import Archive
from tagsmith.app.snapshot import Snapshot
from tagsmith.cli import models
from tagsmith.core.manifest import Manifest
from tagsmith.datasets.demo import scene

NEW, TRUTH = zip(*map(scene, range(100, 200)), strict=True)


def with_targets(project, targets, **settings):
    with editing_params(project.folder) as params:
        params["datasets"]["images"].update(targets=targets, **settings)
    return project


def given(tagger, word, **options):
    return {row for row, result in enumerate(tagger.tag(NEW, **options)) if word in result.tags}


def test_a_recall_finds_more_of_every_word(make_project):
    tagger = make_project().train()
    usual, asked = (tagger.evaluate(NEW, TRUTH, recall=recall) for recall in (None, 0.9))
    assert all(asked["words"][w]["recall"] >= own["recall"] for w, own in usual["words"].items())
    assert usual["micro_recall"] < 0.88 < asked["micro_recall"]
    assert sum(len(r.tags) for r in tagger.tag(NEW, recall=0.9)) == sum(
        own["given"] for own in asked["words"].values()
    )
    assert any("can't be measured" in caution for caution in tagger.cautions(recall=0.9))


def test_a_target_moves_its_word_alone_and_outlasts_saving_and_other_options(
    make_project, tmp_path
):
    project = make_project()
    plain = project.train()
    targets = {"Boat": {"recall": 0.95}, "sun": {"precision": 0.95}}
    with_targets(project, targets).train().save(tmp_path / "bundle")
    tagger = Tagger.load(tmp_path / "bundle")
    assert given(tagger, "boat") > given(plain, "boat")
    assert given(tagger, "sun") < given(plain, "sun")
    assert given(tagger, "water") == given(plain, "water")
    assert given(tagger, "boat", precision=0.5) == given(tagger, "boat")
    assert given(tagger, "sun", recall=0.9) == given(tagger, "sun")
    assert given(tagger, "boat", recall=0.5) == given(tagger, "boat")
    assert "these words keep their own targets: 'sun'" in tagger.cautions(recall=0.9)
    assert any(c.startswith("'boat': a recall of 0.95") for c in tagger.cautions())


def test_the_review_page_and_the_pipeline_have_the_targets(make_project, tmp_path):
    project, archive = make_project(), Archive()
    archive.fill(project.workspace(), lambda: None)

    def boat():
        now = Snapshot(project.workspace(), archive)
        return now.standing(now.number_of("boat"))

    before = boat()
    with_targets(project, {"boat": {"recall": 0.95}})
    assert boat().threshold < before.threshold
    assert "0.95" in boat().record.shortfall
    project.manifest().save(tmp_path / "manifest.parquet")
    assert Manifest.load(tmp_path / "manifest.parquet").word_targets["boat"].recall == 0.95


@pytest.mark.slow
def test_an_export_holds_the_thresholds_that_tag_uses(make_project, tmp_path):
    tagger = with_targets(make_project(), {"boat": {"recall": 0.95}}).train()
    tagger.save(tmp_path / "bundle")
    models.export(tmp_path / "bundle", tmp_path / "tagger.onnx")
    about = {p.key: json.loads(p.value) for p in onnx.load(tmp_path / "tagger.onnx").metadata_props}
    assert about["targets"] == {"boat": {"precision": None, "recall": 0.95}}
    for recall, thresholds in (
        (None, about["thresholds"]),
        (0.9, about["recall_thresholds"]["0.90"]),
    ):
        for result in tagger.tag(NEW, recall=recall):
            passed = np.array(list(result.scores.values())) >= thresholds
            assert set(np.array(about["labels"])[passed]) == set(result.tags)


def test_a_target_follows_a_renamed_word(make_project):
    project = with_targets(make_project(), {"boat": {"recall": 0.9}}, synonyms={"boat": "007"})
    assert list(project.manifest().word_targets) == ["007"]
    with_targets(project, {7: {"recall": 0.8}}, synonyms={"boat": "7"})
    assert project.manifest().word_targets["7"].recall == 0.8


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ({"baot": {"recall": 0.9}}, "targets for 'baot', but the words are"),
        ({"boat": {"recall": 90}}, "targets.boat.recall is '90': Input should be less than 1"),
        ({"boat": {"recal": 0.9}}, "did you mean recall"),
        ({"boat": {}}, "give a precision or a recall"),
        ({"boat": 0.9}, "give a precision or a recall"),
    ],
)
def test_a_wrong_target_is_refused_with_its_cause(make_project, targets, message):
    with pytest.raises(TagsmithError, match=message):
        with_targets(make_project(), targets).train()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recall": 90}, "between 0 and 1"),
        ({"recall": 0.9, "precision": 0.9}, "or for a recall"),
        ({"recall": 0.9}, "an earlier tagsmith made it"),
    ],
)
def test_a_recall_that_cannot_be_given_is_refused(options, message):
    with pytest.raises(TagsmithError, match=message):
        Tagger.load(STORED / "format-1").tag(NEW[0], **options)
