import numpy as np
import pytest
from helpers import named_problem

from tagsmith.fusion.estimator import FusionTagger
from tagsmith.fusion.live import LiveFusion
from tagsmith.fusion.questions import questions
from tagsmith.learning.cells import Cells


def asker(X, Y, names=None, groups=None):
    return LiveFusion(FusionTagger(names=names), X, Cells.of(Y, answered=Y >= 0), groups)


def interview(model, truth, word, rounds):
    answers = {}
    for _ in range(rounds):
        new = {row: truth[row, word] == 1 for row in questions(model, word, 24)}
        assert len(new) == 24
        assert not new.keys() & answers.keys()
        model.answer(word, new)
        answers |= new
    return answers


def test_chosen_questions_teach_more_than_twice_as_many_random_ones():
    X, truth, _ = named_problem(1500, labels=4, share=0.05, clarity=4)
    start = np.where((truth == 1) & (truth.cumsum(axis=0) <= 2), 1, -1).astype(np.int8)
    model, chosen = asker(X[:1000], start[:1000]), start[:1000].copy()
    for word in range(4):
        answers = interview(model, truth, word, rounds=3)
        chosen[list(answers), word] = list(answers.values())
    random = np.where(np.arange(1000)[:, None] < 144, truth[:1000], start[:1000])
    ours, theirs = (FusionTagger().fit(X[:1000], Y, answered=Y >= 0) for Y in (chosen, random))
    assert ours.score(X[1000:], truth[1000:]) > theirs.score(X[1000:], truth[1000:]) + 0.03


@pytest.mark.parametrize("clue", ["name", "example"])
def test_a_rare_words_first_examples_are_found(clue):
    X, truth, names = named_problem(2500, labels=1, share=0.002, clarity=7)
    Y = np.full(truth.shape, -1, np.int8)
    if clue == "example":
        Y[truth.argmax()], names = 1, None
    assert sum(interview(asker(X, Y, names), truth, 0, rounds=1).values()) >= 2


@pytest.mark.parametrize("groups", [None, np.arange(600) % 200], ids=["alike", "grouped"])
def test_no_two_copies_are_asked_together(groups):
    X, truth, names = named_problem(200)
    X = np.tile(X, (3, 1)) + np.random.default_rng(0).normal(0, 0.01, (600, X.shape[1]))
    rows = questions(asker(X.astype(np.float32), np.full((600, 12), -1), names, groups), 0, 24)
    assert len(set(rows % len(truth))) == 24


def test_answers_given_one_by_one_teach_what_they_teach_all_at_once():
    X, truth, names = named_problem(600)
    Y = np.full(truth.shape, -1, np.int8)
    answers = interview(model := asker(X, Y, names), truth, 3, rounds=2)
    assert (Y == -1).all()
    Y[list(answers), 3] = list(answers.values())
    np.testing.assert_allclose(model.scores(3), asker(X, Y, names).scores(3), atol=1e-4)
    fitted = FusionTagger(names=names).fit(X, Y, answered=Y >= 0).held_out_
    assert (
        np.corrcoef([s.argsort().argsort() for s in (fitted[:, 3], model.scores(3))]).min() > 0.9999
    )


def test_a_run_of_yeses_does_not_lift_every_photo():
    X, truth, names = named_problem(1000, clarity=5)
    model = asker(X, np.full(truth.shape, -1, np.int8), names)
    before = model.scores(0)
    missed = np.flatnonzero((truth[:, 0] == 1) & (before < 0.5))[:20]
    model.answer(0, dict.fromkeys(missed, True) | {before.argmin(): False})
    assert abs(np.median(model.scores(0) - before)) < 0.15


def test_the_live_model_gives_the_probabilities_of_a_fitted_one():
    X, truth, names = named_problem(900)
    Y = np.full((600, 12), -1, np.int8)
    answers = interview(model := asker(X[:600], Y, names), truth, 3, rounds=2)
    Y[list(answers), 3] = list(answers.values())
    fitted = FusionTagger(names=names).fit(X[:600], Y, answered=Y >= 0)
    np.testing.assert_allclose(model.fitted(3).held_out, fitted.held_out_[:, 3], atol=1e-3)
    expected = fitted.predict_proba(X[600:])[:, [5, 3]]
    np.testing.assert_allclose(model.predict(X[600:], [5, 3]), expected, atol=1e-3)
