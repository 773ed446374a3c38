"""Multi-label metrics; docs/metrics.md defines them.

`targets` is images x labels, holding 1, 0 or `UNKNOWN`. Functions that take `weights`
(draws x images) return one figure per draw, which is how intervals are computed.
"""

from dataclasses import dataclass

import numpy as np

UNKNOWN = -1
RECALL_LEVELS = np.arange(11) / 10
TOP = 5


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """A quotient that is 0 where the denominator is."""
    return numerator / np.where(denominator > 0, denominator, 1)


def harmonic_mean(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return ratio(2 * a * b, a + b)


def top_k(scores: np.ndarray, k: int = TOP) -> np.ndarray:
    """Mark each image's `k` best labels. Ties go to the earlier label."""
    chosen = np.zeros(scores.shape, bool)
    np.put_along_axis(chosen, np.argsort(-scores, axis=1, kind="stable")[:, :k], True, axis=1)
    return chosen


def unit_weights(images: int) -> np.ndarray:
    return np.ones((1, images))


@dataclass(frozen=True)
class Curve:
    """One label's precision and recall at each score that a true image has: draws x points."""

    precision: np.ndarray
    recall: np.ndarray

    @classmethod
    def of(cls, truth: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> Curve:
        levels = np.unique(scores[truth == 1])
        # An image counts from the first level that it reaches, so tied images enter together.
        entry = len(levels) - np.searchsorted(levels, scores, side="right")
        entry[truth == UNKNOWN] = len(levels)
        order = np.argsort(entry, kind="stable")[: np.count_nonzero(entry < len(levels))]
        starts = np.searchsorted(entry[order], np.arange(len(levels)))
        ranked = weights[:, order]
        given = np.add.reduceat(ranked, starts, axis=1).cumsum(axis=1)
        right = np.add.reduceat(ranked * truth[order], starts, axis=1).cumsum(axis=1)
        return cls(ratio(right, given), ratio(right, right[:, -1:]))

    def average_precision(self) -> np.ndarray:
        return (np.diff(self.recall, axis=1, prepend=0) * self.precision).sum(axis=1)

    def interpolated(self, levels: np.ndarray = RECALL_LEVELS) -> np.ndarray:
        """The best precision at or beyond each level of recall: draws x levels."""
        best = [((self.recall >= level - 1e-9) * self.precision).max(axis=1) for level in levels]
        return np.stack(best, axis=1)


@dataclass(frozen=True)
class Counts:
    """How many tags were right, given and true: draws x labels."""

    right: np.ndarray
    given: np.ndarray
    true: np.ndarray

    @classmethod
    def of(cls, targets: np.ndarray, tags: np.ndarray, weights: np.ndarray) -> Counts:
        return cls(*(weights @ cells for cells in _cells(targets, tags)))

    @property
    def precision(self) -> np.ndarray:
        return ratio(self.right, self.given)

    @property
    def recall(self) -> np.ndarray:
        return ratio(self.right, self.true)

    @property
    def f1(self) -> np.ndarray:
        return harmonic_mean(self.precision, self.recall)

    def per_word(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Mean precision and mean recall over the words that occur, and their harmonic mean."""
        occurs = self.true > 0
        precision = ratio((self.precision * occurs).sum(axis=1), occurs.sum(axis=1))
        recall = ratio(self.recall.sum(axis=1), occurs.sum(axis=1))
        return precision, recall, harmonic_mean(precision, recall)

    def pooled(self) -> Counts:
        return Counts(self.right.sum(axis=1), self.given.sum(axis=1), self.true.sum(axis=1))


def _cells(targets: np.ndarray, tags: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    true = targets == 1
    return tags & true, tags & (targets != UNKNOWN), true


def image_f1(targets: np.ndarray, tags: np.ndarray, weights: np.ndarray) -> np.ndarray:
    right, given, true = (cells.sum(axis=1) for cells in _cells(targets, tags))
    return weights @ ratio(2 * right, given + true) / weights.sum(axis=1)


def labels_that_occur(targets: np.ndarray) -> np.ndarray:
    return np.flatnonzero((targets == 1).any(axis=0))


def mean_precisions(
    targets: np.ndarray, scores: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """mAP and its 11-point form, over the labels that occur in each draw."""
    exact, eleven_point = np.zeros(len(weights)), np.zeros(len(weights))
    for label in labels_that_occur(targets):
        curve = Curve.of(targets[:, label], scores[:, label], weights)
        exact += curve.average_precision()
        eleven_point += curve.interpolated().mean(axis=1)
    occurring = np.count_nonzero(weights @ (targets == 1), axis=1)
    return ratio(exact, occurring), ratio(eleven_point, occurring)


def average_precisions(targets: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The AP of each label that occurs."""
    weights = unit_weights(len(targets))
    curves = (Curve.of(targets[:, k], scores[:, k], weights) for k in labels_that_occur(targets))
    return np.array([curve.average_precision()[0] for curve in curves])


def mean_average_precision(targets: np.ndarray, scores: np.ndarray) -> float:
    precisions = average_precisions(targets, scores)
    return float(precisions.mean()) if len(precisions) else 0.0


def figures(
    targets: np.ndarray, scores: np.ndarray, tags: np.ndarray, weights: np.ndarray
) -> dict[str, np.ndarray]:
    """Every averaged figure, for each draw. `tags` are the decisions that thresholds gave."""
    best = top_k(scores)
    thresholded = Counts.of(targets, tags, weights)
    pooled = thresholded.pooled()
    names = (
        *("map", "map_11pt"),
        *("precision_at_5", "recall_at_5", "f1_at_5", "image_f1_at_5"),
        *("precision_thresholded", "recall_thresholded", "f1_thresholded"),
        *("micro_precision", "micro_recall", "micro_f1"),
    )
    values = (
        *mean_precisions(targets, scores, weights),
        *Counts.of(targets, best, weights).per_word(),
        image_f1(targets, best, weights),
        *thresholded.per_word(),
        *(pooled.precision, pooled.recall, pooled.f1),
    )
    return dict(zip(names, values, strict=True))


def summary(targets: np.ndarray, scores: np.ndarray, tags: np.ndarray) -> dict[str, float]:
    measured = figures(targets, scores, tags, unit_weights(len(targets)))
    return {name: round(float(value[0]), 5) for name, value in measured.items()} | {
        "n_plus": len(labels_that_occur(targets * top_k(scores))),
        "n_plus_thresholded": len(labels_that_occur(targets * tags)),
    }


def by_word(
    targets: np.ndarray, scores: np.ndarray, tags: np.ndarray
) -> dict[int, dict[str, float]]:
    """The figures of each label that occurs."""
    weights = unit_weights(len(targets))
    thresholded, best = (Counts.of(targets, given, weights) for given in (tags, top_k(scores)))
    columns = {name: getattr(thresholded, name)[0] for name in ("precision", "recall", "f1")}
    columns["f1_at_5"] = best.f1[0]
    table = {}
    for label in labels_that_occur(targets):
        curve = Curve.of(targets[:, label], scores[:, label], weights)
        row = {"ap": curve.average_precision()[0], "ap_11pt": curve.interpolated().mean()}
        row |= {name: column[label] for name, column in columns.items()}
        table[int(label)] = {name: round(float(value), 4) for name, value in row.items()}
    return table
