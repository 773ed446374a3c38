"""The curves that the reports draw."""

import numpy as np

from tagsmith.core.metrics import UNKNOWN, Curve, labels_that_occur, unit_weights
from tagsmith.tagging.measurement import Measurement

RECALLS = np.linspace(0, 1, 21)


def precision_recall(model: Measurement) -> np.ndarray:
    """Rows of a recall and the interpolated precision there, averaged over the words."""
    weights = unit_weights(len(model.ids))
    curves = [
        Curve.of(model.targets[:, word], model.scores[:, word], weights).interpolated(RECALLS)[0]
        for word in labels_that_occur(model.targets)
    ]
    precision = np.mean(curves, axis=0) if curves else np.zeros_like(RECALLS)
    return np.column_stack([RECALLS, precision]).round(4)


def reliability(model: Measurement) -> list[tuple[float, float]]:
    """For each tenth of probability, the mean that was claimed and the share that was true."""
    known = model.targets != UNKNOWN
    claimed, true = model.scores[known], model.targets[known]
    tenth = np.minimum((claimed * 10).astype(int), 9)
    counts = np.bincount(tenth)
    sums = zip(np.bincount(tenth, claimed), np.bincount(tenth, true), counts, strict=True)
    return [(p / count, right / count) for p, right, count in sums if count >= 5]
