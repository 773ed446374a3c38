import numpy as np
import pytest
from scipy.special import expit

from tagsmith.core.targets import Target
from tagsmith.learning.cells import Cells
from tagsmith.learning.tradeoff import Tradeoff


def word(seed, photos=2000, share=0.04, clarity=3.0, overconfidence=1.0):
    """Probabilities and the truth. They are calibrated, but for `overconfidence`."""
    random = np.random.default_rng(seed)
    truth = random.random(photos) < share
    odds = clarity * (clarity * (truth - 0.5) + random.normal(size=photos))
    return expit(overconfidence * (odds + np.log(share / (1 - share)))), truth


def tradeoff_of(p, truth, withheld=None):
    return Tradeoff(p, Cells.of(truth.astype(np.int8)), 1.0, withheld)


@pytest.mark.parametrize("overconfidence", [1, 1.5])
def test_a_recall_holds_on_most_new_sets_and_is_not_far_exceeded(overconfidence):
    recalls = []
    for seed in range(40):
        cut = tradeoff_of(*word(seed, overconfidence=overconfidence)).for_recall(0.9, 1)
        p, truth = word(1000 + seed, overconfidence=overconfidence)
        recalls.append(np.mean(p[truth] >= cut.threshold))
        assert cut.shortfall is None
    assert np.mean(np.array(recalls) >= 0.9) >= 0.8
    assert 0.92 < np.mean(recalls) < 0.97


def test_a_recall_holds_when_only_the_likeliest_photos_were_answered():
    counted, ours = [], []
    for seed in range(20):
        p, truth = word(seed)
        asked = p >= np.sort(p)[-100]
        cells = Cells.of(np.where(asked, truth, -1).astype(np.int8), answered=asked)
        ours.append(np.mean(p[truth] >= Tradeoff(p, cells, 1.0).for_recall(0.9, 1).threshold))
        counted.append(np.mean(p[truth] >= np.quantile(p[asked & truth], 0.1)))
    assert np.mean(counted) < 0.8 < 0.9 < np.mean(ours)


def test_a_precision_holds_on_new_photos():
    record = tradeoff_of(*word(0, photos=5000)).record(Target(precision=0.9))
    p, truth = word(1, photos=50_000)
    assert record.shortfall is None
    assert 0.9 < truth[p >= record.threshold].mean() < 0.97
    assert record.precision.value > 0.9


def test_a_target_that_the_best_f1_meets_changes_nothing():
    tradeoff = tradeoff_of(*word(0, clarity=5))
    assert tradeoff.record(Target(precision=0.5, recall=0.5)).threshold == tradeoff.best_f1


@pytest.mark.parametrize(
    ("problem", "target", "said"),
    [
        ({"photos": 250}, Target(recall=0.9), "a recall of 0.9 can't be measured"),
        ({"photos": 60}, Target(precision=0.9), "a precision of 0.9 can't be measured"),
        ({"clarity": 0.5}, Target(recall=0.9), "only by giving it to most photos"),
        ({"clarity": 0.5}, Target(precision=0.9), "was not reached"),
        ({"photos": 5000}, Target(precision=0.9, recall=0.9), "can't both be met"),
    ],
)
def test_a_shortfall_is_said_and_a_recall_is_kept_all_the_same(problem, target, said):
    p, truth = word(0, **problem)
    record = tradeoff_of(p, truth).record(target)
    assert said in record.shortfall
    assert np.mean(p[truth] >= record.threshold) >= (target.recall or 0)


def test_no_target_gives_a_withheld_word():
    record = tradeoff_of(*word(0), withheld="it has no example").record(Target(recall=0.9))
    assert record.threshold > 1
    assert "withheld" in record.shortfall
