import numpy as np
from scipy.special import expit
from sklearn.metrics import average_precision_score, f1_score, precision_recall_curve

from tagsmith.core.metrics import harmonic_mean
from tagsmith.evaluation.audit import error_probabilities
from tagsmith.learning.calibration import Calibrator
from tagsmith.learning.thresholds import best_f1_thresholds, precision_thresholds


def calibrated(seed, images=3000, labels=10):
    random = np.random.default_rng(seed)
    p = expit(random.normal(np.linspace(-7, -2, labels), 3, (images, labels))).astype(np.float32)
    return p, (random.random(p.shape) < p).astype(np.int8)


def test_calibration_recovers_probabilities_and_changes_no_ranking():
    p, Y = calibrated(0, images=8000)  # enough cells to be sampled
    distorted = 3 * np.log(p / (1 - p)) + 7
    result = Calibrator().fit(distorted, Y).predict_proba(distorted)
    assert np.abs(result - p).max() < 0.04
    assert (np.diff(result.ravel()[distorted.ravel().argsort()]) >= -1e-7).all()


def test_a_target_precision_holds_on_new_images_and_costs_little_recall():
    threshold = precision_thresholds(*calibrated(0))["0.90"]
    p, Y = calibrated(1)
    assert 0.88 < Y[p >= threshold].mean() < 0.93


def test_no_precision_is_promised_from_a_few_lucky_tags():
    assert "0.90" not in precision_thresholds(
        np.array([[0.9], [0.8], [0.1]]), np.array([[1], [1], [0]])
    )


def test_each_threshold_is_about_the_best_that_a_search_finds_on_new_images():
    thresholds = best_f1_thresholds(calibrated(0)[0])
    p, Y = calibrated(1, images=20_000)
    for label, threshold in enumerate(thresholds):
        precision, recall, _ = precision_recall_curve(Y[:, label], p[:, label])
        best = harmonic_mean(precision, recall).max()
        assert f1_score(Y[:, label], p[:, label] >= threshold) > best - 0.02


def test_a_label_that_the_model_knows_nothing_of_is_not_given():
    assert best_f1_thresholds(np.full((100, 1), 0.01)) > 0.01


def test_the_audit_ranks_flipped_labels_first():
    random = np.random.default_rng(0)
    truth = random.random((2000, 10)) < 0.1
    p = expit(random.normal(np.where(truth, 3, -6), 1.5))
    flipped = random.random(truth.shape) < np.where(truth, 0.05, 0.005)
    targets = (truth ^ flipped).astype(np.int8)
    targets[0] = -1
    doubt = error_probabilities(targets, p)
    assert average_precision_score(flipped[1:].ravel(), doubt[1:].ravel()) > 0.9
    assert not doubt[0].any()


def test_a_target_precision_never_gives_tags_that_are_probably_wrong():
    Y = np.eye(100, dtype=np.int8)
    p = np.where(Y, 0.99, np.random.default_rng(0).random(Y.shape) / 100)
    assert precision_thresholds(p, Y)["0.90"] == 0.5
