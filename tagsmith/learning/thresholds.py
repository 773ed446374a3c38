"""Fitting the thresholds that turn probabilities into tags."""

import numpy as np

from tagsmith.core.metrics import UNKNOWN, ratio

LEAST_PROBABILITY = 0.1  # or a label that the model knows nothing of would go on every image
PRECISIONS = np.arange(10, 100) / 100


def best_f1_thresholds(scores: np.ndarray) -> np.ndarray:
    """For each label, half the best F1 that its probabilities promise (Lipton et al. 2014).

    Calibrated probabilities estimate that far more steadily than a rare label's few examples do.
    """
    ranked = -np.sort(-scores, axis=0)
    right, given = ranked.cumsum(axis=0), np.arange(1, len(ranked) + 1, dtype=np.float32)[:, None]
    return np.maximum(ratio(right, given + right[-1]).max(axis=0), LEAST_PROBABILITY)


def precision_thresholds(scores: np.ndarray, targets: np.ndarray) -> dict[str, float]:
    """For each precision over all tags given, the lowest threshold that reaches it, if any."""
    scores, truth = scores[targets != UNKNOWN], targets[targets != UNKNOWN]
    enough = min(len(scores), int(truth.sum() / PRECISIONS[0]) + 1)
    order = np.argsort(-scores)[:enough]
    ranked, right, given = scores[order], truth[order].cumsum(), np.arange(1, enough + 1)
    # One standard error below the measured precision (Wilson), since the best cut is a lucky one.
    sure = (right + 0.5 - np.sqrt(right * (given - right) / given + 0.25)) / (given + 1)
    sure[:-1][ranked[:-1] == ranked[1:]] = 0  # a threshold can't fall between tied scores
    return {
        # A strong model could reach the target while giving tags that it believes to be wrong.
        f"{precision:.2f}": float(max(ranked[reached[-1]], min(precision, 0.5)))
        for precision in PRECISIONS
        if len(reached := np.flatnonzero(sure >= precision))
    }
