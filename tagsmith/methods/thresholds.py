"""Fitting the thresholds that turn probabilities into tags."""

import numpy as np

from tagsmith.core.metrics import IGNORED, Counts

LEVELS = np.geomspace(0.01, 0.8, 40)
POWERS = np.arange(0, 0.65, 0.1)
PRECISIONS = np.arange(10, 100) / 100


def best_f1_thresholds(scores: np.ndarray, targets: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A threshold per label, whose odds scale with a power of `counts`, the label's frequency.

    That is two numbers for all labels: a threshold fitted to each would overfit the rare ones.
    """
    seen = np.maximum(counts, 1)
    relative = seen / np.exp(np.log(seen).mean())
    odds = (LEVELS / (1 - LEVELS))[:, None, None] * relative ** POWERS[:, None]
    candidates = (odds / (1 + odds)).reshape(-1, len(counts))
    right, given = np.empty_like(candidates), np.empty_like(candidates)
    for label, (column, truth) in enumerate(zip(scores.T, targets.T, strict=True)):
        for total, kept in ((right, truth == 1), (given, truth != IGNORED)):
            ranked = np.sort(column[kept])
            total[:, label] = len(ranked) - np.searchsorted(ranked, candidates[:, label])
    true = np.broadcast_to((targets == 1).sum(axis=0), right.shape)
    f1 = Counts(right, given, true).per_word()[2]
    # Of equally good candidates, the nearest to even odds is the safest on new images.
    return candidates[np.argmax(f1 - 1e-6 * np.abs(candidates - 0.5).mean(axis=1))]


def precision_thresholds(scores: np.ndarray, targets: np.ndarray) -> dict[str, float]:
    """For each precision over all tags given, the lowest threshold that reaches it, if any."""
    scores, truth = scores[targets != IGNORED], targets[targets != IGNORED]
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
