"""Fusion on the labels that people really have, judged on new photos with complete labels."""

import numpy as np
import pytest
from helpers import named_problem

from benchmarks import regimes
from tagsmith.core.metrics import average_precisions, summary
from tagsmith.fusion.completion import SUGGESTED_FROM, completions
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.learning.cells import Cells
from tagsmith.learning.thresholds import best_f1_thresholds

X, TRUTH, NAMES = named_problem(1600, clarity=5)
OLD, NEW = slice(800), slice(800, None)


def fitted(Y, names=NAMES):
    keyworded = (Y == 1).any(axis=1, keepdims=True) & ~(Y == 0).any()
    return FusionTagger(names=names).fit(X[OLD], Y, keyworded=keyworded)


def figures(model, words=slice(None)):
    p = model.predict_proba(X[NEW])
    tags = p >= best_f1_thresholds(model.held_out_)
    return summary(TRUTH[NEW, words], p[:, words], tags[:, words])


@pytest.mark.parametrize(
    ("Y", "names"),
    [
        (np.full((800, 12), -1), NAMES),
        (regimes.one_keyword(TRUTH[OLD], 0), NAMES),
        (regimes.one_keyword(TRUTH[OLD], 0), None),
        (regimes.some_cells(TRUTH[OLD], 0, 0.1), NAMES),
        (regimes.few_examples(TRUTH[OLD], 0, 5), NAMES),
        (regimes.as_keywords(TRUTH[OLD]), None),
    ],
    ids=["none", "one keyword", "one code", "a tenth", "five examples", "complete codes"],
)
def test_default_tags_are_mostly_right_and_mostly_complete(Y, names):
    measured = figures(fitted(Y, names))
    assert min(measured["precision_thresholded"], measured["recall_thresholded"]) > 0.75


def test_five_examples_of_a_new_word_put_it_neither_everywhere_nor_nowhere():
    Y = regimes.as_keywords(TRUTH[OLD])
    Y[:, 0] = regimes.few_examples(TRUTH[OLD], 0, 5)[:, 0]
    measured = figures(fitted(Y), [0])
    assert min(measured["precision_thresholded"], measured["recall_thresholded"]) > 0.7


@pytest.mark.parametrize("examples", [0, 1, 6, 30])
def test_a_word_that_the_pictures_do_not_show_is_withheld(examples):
    stranger = np.full((800, 1), -1)
    stranger[np.flatnonzero(TRUTH[OLD].any(axis=1))[:examples]] = 1
    model = fitted(np.hstack([regimes.as_keywords(TRUTH[OLD]), stranger]), names=None)
    assert list(model.withheld_) == [12]


@pytest.mark.parametrize("thin_out", [regimes.one_keyword, regimes.half_the_keywords])
def test_held_out_scores_are_no_better_than_those_of_new_photos(thin_out):
    blurred, truth, _ = named_problem(1600, clarity=2)
    Y = thin_out(truth[OLD], 0)
    model = FusionTagger().fit(blurred[OLD], Y, keyworded=(Y == 1).any(axis=1, keepdims=True))
    held_out = average_precisions(truth[OLD], model.held_out_).mean()
    assert held_out == pytest.approx(model.score(blurred[NEW], truth[NEW]), abs=0.04)


def suggested(Y):
    cells = Cells.of(Y, keyworded=(Y == 1).any(axis=1, keepdims=True))
    return completions(fitted(Y).held_out_, cells) > SUGGESTED_FROM


def test_omitted_keywords_are_supplied():
    Y = regimes.one_keyword(TRUTH[OLD], 0)
    given, omitted = suggested(Y), (TRUTH[OLD] == 1) & (Y != 1)
    assert omitted[given].mean() > 0.9
    assert given[omitted].mean() > 0.6


def test_thorough_keywords_get_hardly_a_suggestion():
    assert suggested(regimes.as_keywords(TRUTH[OLD])).sum() < 5


def test_a_sample_of_many_unlabelled_photos_does_as_well():
    Y = regimes.few_examples(TRUTH[OLD], 0, 5)
    model = FusionTagger(names=NAMES, max_landmarks=200).fit(X[OLD], Y)
    assert average_precisions(TRUTH[OLD], model.held_out_).mean() > 0.9
    assert model.score(X[NEW], TRUTH[NEW]) > 0.9


def test_a_broad_word_is_given_beside_a_narrower_one():
    broad = 0.8 * NAMES[:1] + 0.1 * NAMES[1:2]
    model = FusionTagger(names=np.vstack([NAMES, broad])).fit(X[OLD], np.full((800, 13), -1))
    tags = model.predict_proba(X[NEW]) >= best_f1_thresholds(model.held_out_)
    assert tags[TRUTH[NEW, 0] == 1][:, [0, 12]].mean(axis=0).min() > 0.4
