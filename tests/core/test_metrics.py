import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, f1_score

from tagsmith.core import metrics
from tagsmith.core.intervals import bootstrap_weights, interval


@given(st.integers(0, 10**6), st.sampled_from([2, 5, 1000]))
def test_weighted_ap_with_ties_and_ignored_cells_is_scikit_learns(seed, levels):
    random = np.random.default_rng(seed)
    truth = np.append(random.choice([-1, 0, 0, 1], 30), 1)
    scores, weights = random.integers(levels, size=31), random.exponential(size=(1, 31))
    kept = truth >= 0
    expected = average_precision_score(truth[kept], scores[kept], sample_weight=weights[0, kept])
    assert metrics.Curve.of(truth, scores, weights).average_precision() == pytest.approx(expected)


def test_eleven_point_ap_as_worked_on_paper():
    # Precision is 1 up to recall 0.5 (six levels), and 2/3 beyond it (five).
    targets, scores = np.array([[1], [0], [1], [0]]), np.array([[4], [3], [2], [1]])
    figures = metrics.summary(targets, scores, scores > 9)
    assert figures["map_11pt"] == pytest.approx((6 + 5 * 2 / 3) / 11, abs=1e-5)
    assert figures["map"] == pytest.approx((1 + 2 / 3) / 2, abs=1e-5)


def test_per_word_f1_is_the_harmonic_mean_of_the_means_over_words_that_occur():
    targets = np.array([[1, 1, 1, 0], [0, 1, 0, 0], [-1, 0, 0, 0]])
    tags = np.array([[1, 1, 0, 1], [1, 0, 0, 0], [1, 0, 0, 0]], bool)
    figures = metrics.summary(targets, tags * 1.0, tags)
    # P is 1/2, 1 and 0 (never given); R is 1, 1/2 and 0. The fourth word doesn't occur.
    assert figures["precision_thresholded"] == figures["recall_thresholded"] == 0.5
    assert figures["f1_thresholded"] == 0.5  # macro-F1 would be 0.44
    assert figures["n_plus_thresholded"] == 2


def test_image_and_micro_f1_are_scikit_learns():
    random = np.random.default_rng(0)
    targets, scores = (random.random((50, 12)) < 0.3).astype(int), random.random((50, 12))
    figures = metrics.summary(targets, scores, scores > 0.6)
    top = scores >= np.sort(scores)[:, -5:-4]
    by_image = f1_score(targets, top, average="samples")
    assert figures["image_f1_at_5"] == pytest.approx(by_image, abs=1e-5)
    micro = f1_score(targets, scores > 0.6, average="micro")
    assert figures["micro_f1"] == pytest.approx(micro, abs=1e-5)


def test_the_interval_of_a_mean_matches_the_textbook():
    values = np.random.default_rng(1).normal(size=400)
    weights = bootstrap_weights(400)
    low, high = interval(weights @ values / weights.sum(axis=1))
    assert high - low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.15)


def test_a_draw_gives_the_figures_of_the_images_that_it_keeps():
    random = np.random.default_rng(0)
    targets, scores = (random.random((30, 12)) < 0.05).astype(int), random.random((30, 12))
    weights = bootstrap_weights(30)[:10]
    drawn = metrics.figures(targets, scores, scores > 0.6, weights)
    for draw, kept in enumerate(weights > 0):
        alone = metrics.summary(targets[kept], scores[kept], scores[kept] > 0.6)
        for name, values in drawn.items():
            assert values[draw] == pytest.approx(alone[name], abs=1e-5)


def test_intervals_of_map_cover_the_truth_where_most_words_are_rare():
    random, weights = np.random.default_rng(0), bootstrap_weights(150)[:60]
    shares, drawn = np.geomspace(0.003, 0.1, 30), []
    for _ in range(150):
        targets = (random.random((150, 30)) < shares).astype(int)
        drawn.append(metrics.mean_precisions(targets, random.normal(2.5 * targets), weights)[0])
    figures, (low, high) = np.array(drawn)[:, 0], np.transpose([interval(d) for d in drawn])
    assert 0.9 < np.mean((low < figures.mean()) & (figures.mean() < high)) < 0.99
    np.testing.assert_allclose((low + high) / 2, figures, atol=1e-4)


def test_the_interval_of_a_share_stays_within_zero_and_one():
    weights, one_miss = bootstrap_weights(20), np.arange(20) > 0
    share = weights @ one_miss / weights.sum(axis=1)
    assert (interval(1 - share)[0], interval(share)[1]) == (0, 1)
    assert interval(100 * share)[1] > 95
