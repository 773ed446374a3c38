import numpy as np
import pytest
from helpers import manifest_of
from scipy.special import expit

from tagsmith.core.encoder import Encoder
from tagsmith.learning.bundling import describe
from tagsmith.learning.cells import Cells
from tagsmith.learning.estimates import estimated_precision_thresholds, word_estimates
from tagsmith.learning.protocol import Trained


def photos(random, shift, count=2500):
    """A model's probabilities, which are off by `shift` in log-odds, and the truth."""
    odds = random.normal(-4, 3.5, count)
    return expit(odds), (random.random(count) < expit(odds + shift)).astype(np.int8)


def answered(truth, rows):
    Y = np.full_like(truth, -1)
    Y[rows] = truth[rows]
    return Cells.of(Y, answered=Y >= 0)


def near_the_boundary(p, random):
    return np.argsort(np.abs(p - 0.5) + 0.5 * random.random(len(p)))[:96]


def test_intervals_cover_the_truth_where_counting_the_answers_would_not():
    random, covered, counted = np.random.default_rng(0), [], []
    for shift in random.uniform(-1, 1, 60):
        (p, truth), (new_p, new_truth) = photos(random, shift), photos(random, shift)
        asked = near_the_boundary(p, random)
        estimates = word_estimates(p, answered(truth, asked), 0.5, omission=1)
        true = new_truth[new_p >= 0.5].mean(), np.mean(new_p[new_truth == 1] >= 0.5)
        covered += [bool(e) and e.low <= t <= e.high for e, t in zip(estimates, true, strict=True)]
        counted.append(
            abs(truth[asked][p[asked] >= 0.5].mean() - true[0]) - abs(estimates[0].value - true[0])
        )
        assert estimates[0].high - estimates[0].low < 0.45
    assert np.mean(covered) >= 0.9
    assert np.mean(counted) > 0.05


@pytest.mark.parametrize(("yes", "no"), [(0, 0), (50, 0), (1, 50), (4, 4)])
def test_too_few_answers_give_no_figure(yes, no):
    p, truth = photos(np.random.default_rng(0), 0)
    rows = [*np.flatnonzero(truth)[:yes], *np.flatnonzero(1 - truth)[:no]]
    assert word_estimates(p, answered(truth, rows), 0.5, omission=1) == (None, None)


def test_a_precision_that_answers_promise_holds_for_new_photos():
    random = np.random.default_rng(0)
    (p, truth), (new_p, new_truth) = photos(random, -1), photos(random, -1, 50_000)
    cells = answered(truth, near_the_boundary(p, random))[:, None]
    threshold = estimated_precision_thresholds(p[:, None], cells)["0.80"]
    assert 0.8 <= new_truth[new_p >= threshold].mean() < 0.95


def test_keywords_alone_promise_no_more_precision_than_they_show(tmp_path):
    p = np.linspace(0.01, 0.99, 400, dtype=np.float32)[:, None]
    labels = [["cat"] if number % 2 else ["dog"] for number in range(400)]
    manifest = manifest_of(labels, "train", rest="omitted")
    fields = dict.fromkeys(("key", "backbone", "revision", "licence"), "none")
    encoder = Encoder(graph=tmp_path, size=1, views=[], parameters=0, **fields)
    bundle = describe("any", Trained([encoder], [], manifest, np.hstack([p, p])), manifest, {})
    assert 0.4 < max(map(float, bundle.thresholds.precision)) <= 0.5
    assert [record.precision for record in bundle.words.values()] == [None, None]
