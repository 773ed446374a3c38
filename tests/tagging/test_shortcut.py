import numpy as np
import pytest

from tagsmith import Tagger
from tagsmith.core.bundle import ShortcutRecord, Thresholds
from tagsmith.encoders.backbones import find_weights
from tagsmith.encoders.extractors import stock_encoder
from tagsmith.encoders.runtime import Graph
from tagsmith.fusion.shortcut import Shortcut, doubt
from tagsmith.learning.steps.linear import Linear
from tagsmith.learning.steps.step import bundle_of
from tagsmith.tagging.model import Model

WHOLE = 0.75


@pytest.fixture
def photos(scenes):
    return sorted(scenes.glob("*.jpg"))[:10]


@pytest.fixture
def saved(tmp_path, tiny_weights, photos, monkeypatch):
    """The whole model gives `WHOLE`. Half of the photos take the shortcut, which gives less."""
    monkeypatch.setenv("TAGSMITH_CACHE", str(tmp_path / "cache"))
    quick = stock_encoder(find_weights("test_resnet", tiny_weights), "float32")
    encoders, one = [quick.model_copy(update={"key": "slow"}), quick], np.ones(1, np.float32)
    steps = [Linear(np.zeros((2 * quick.width, 1), np.float32), WHOLE * one)]
    bundle = bundle_of(
        encoders, steps, method="m", vocabulary=["a"], thresholds=Thresholds(best_f1=[0.5])
    )
    X = Tagger(Model(bundle, steps)).embed([photo.read_bytes() for photo in photos])[
        :, quick.width :
    ]
    linear = X.mean(axis=0), np.array([0]), np.eye(quick.width, 1, dtype=np.float32), 0 * one
    curve, limits = (np.array([0, 1], np.float32), one[None], -3 * one), np.ones(2, np.float32)
    shortcut = Shortcut(*linear, *curve, one, np.zeros((1, 1), np.float32), limits)
    limits[0] = np.median(doubt(shortcut(X), one))
    record = ShortcutRecord(share=0.5, map_cost=0, f1_cost=0)
    Model(bundle.model_copy(update={"shortcut": record}), steps, shortcut).save(tmp_path / "model")
    return tmp_path / "model"


def by_whole_model(results):
    return [result.scores["a"] == WHOLE for result in results]


def test_only_photos_in_doubt_reach_the_slow_encoder(saved, photos, monkeypatch):
    ran, run = [], Graph.__call__
    monkeypatch.setattr(Graph, "__call__", lambda *given: ran.append(given[0]) or run(*given))
    tagger = Tagger.load(saved)
    whole = by_whole_model(tagger.tag(photos))
    assert [ran.count(runner.graph) for runner in tagger.model.runners] == [5, 10]
    assert sum(whole) == 5
    assert by_whole_model(tagger.tag([photo.read_bytes() for photo in photos])) == whole


def test_vectors_are_whole_and_a_photo_that_has_them_gets_the_whole_model(saved, photos):
    tagger = Tagger.load(saved)
    assert tagger.embed(photos).shape == (10, 2 * tagger.bundle.encoders[0].width)
    assert all(by_whole_model(tagger.tag(photos)))


def test_it_can_be_turned_off(saved, photos):
    assert not all(by_whole_model(Tagger.load(saved).tag(photos)))
    assert all(by_whole_model(Tagger.load(saved, thorough=True).tag(photos)))
