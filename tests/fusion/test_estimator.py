import numpy as np
import pytest
from helpers import manifest_of, named_problem, toy_problem, twins

from tagsmith.core.features import Features
from tagsmith.core.metrics import average_precisions
from tagsmith.fusion.correlations import best_model
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.fusion.search import Choices
from tagsmith.learning.protocol import train
from tagsmith.papers.deep_cc.chains import ClassifierChains


def test_a_photos_own_labels_do_not_reach_its_held_out_scores_through_unknown_cells():
    # Pairs of look-alikes with random labels: the unknown one must not echo its twin's label back.
    X, _ = toy_problem(images=200)
    noise = (np.random.default_rng(1).random((200, 8)) < 0.3).astype(np.int8)
    X, Y = np.vstack([X, X + 0.01]), np.vstack([noise, np.full_like(noise, -1)])
    assert average_precisions(Y, FusionTagger().fit(X, Y).held_out_).mean() < 0.4


def test_copies_of_an_image_do_not_vouch_for_each_other():
    X, _ = toy_problem(images=100)
    noise = (np.random.default_rng(1).random((100, 8)) < 0.3).astype(np.int8)
    X, Y, groups = np.tile(X, (2, 1)), np.tile(noise, (2, 1)), np.tile(np.arange(100), 2)
    assert average_precisions(Y, FusionTagger().fit(X, Y).held_out_).mean() > 0.95
    assert average_precisions(Y, FusionTagger().fit(X, Y, groups).held_out_).mean() < 0.45


def test_few_landmarks_lose_little():
    X, Y = toy_problem(images=1500)
    few, every = (FusionTagger(max_landmarks=n).fit(X[:1000], Y[:1000]) for n in (200, 1000))
    assert few.steps_[0].landmarks.shape == (200, 20)
    assert few.score(X[1000:], Y[1000:]) > every.score(X[1000:], Y[1000:]) - 0.02


@pytest.fixture
def named():
    return named_problem(900)


@pytest.mark.parametrize("examples", [0, 1])
def test_a_name_makes_a_word_usable_with_hardly_an_example(named, examples):
    X, Y, names = named
    known = Y[:300].copy()
    known[np.flatnonzero(known[:, 0])[examples:], 0] = -examples  # absent, or not labelled
    p = FusionTagger(names=names).fit(X[:300], known).predict_proba(X[300:])
    assert average_precisions(Y[300:], p)[0] > 0.7


@pytest.mark.parametrize("model", ["chains", "crf"])
def test_correlations_on_top_keep_a_word_that_has_only_its_name(named, model):
    X, Y, names = named
    known = Y[:300].copy()
    known[:, 0] = 0
    plain, on_top = (
        FusionTagger(names=names, choices=Choices(correlations=name)).fit(X[:300], known)
        for name in ("none", model)
    )
    p, expected = on_top.predict_proba(X[300:]), plain.predict_proba(X[300:])
    assert average_precisions(Y[300:], p)[0] > 0.7
    assert p[Y[300:, 0] == 1, 0].mean() > 0.7 * expected[Y[300:, 0] == 1, 0].mean()


def test_names_that_mean_nothing_cost_nothing(named):
    X, Y, _ = named
    codes = np.random.default_rng(5).normal(size=(12, 65)).astype(np.float32)
    with_codes, without = (FusionTagger(names=n).fit(X[:300], Y[:300]) for n in (codes, None))
    np.testing.assert_allclose(with_codes.predict_proba(X), without.predict_proba(X), atol=1e-5)


def test_correlations_are_used_only_where_they_win():
    p, Y = twins(600)
    assert best_model(p, Y, np.arange(600))[0] != "none"
    shuffles = np.random.default_rng(0).random(Y.shape).argsort(axis=0)
    independent = (np.take_along_axis(array, shuffles, axis=0) for array in (p, Y))
    assert best_model(*independent, np.arange(600))[0] == "none"


@pytest.mark.parametrize("method", [FusionTagger(), ClassifierChains(chains=2)])
def test_test_labels_change_no_score(method):
    X, Y = toy_problem(images=150)

    def scores(targets):
        labels = [[str(label) for label in np.flatnonzero(row)] for row in targets]
        manifest = manifest_of(labels, ["train"] * 90 + ["val"] * 30 + ["test"] * 30)
        return train(method, Features(X, manifest.hashes, []), manifest).scores

    np.testing.assert_array_equal(scores(Y), scores(np.vstack([Y[:120], 1 - Y[120:]])))
