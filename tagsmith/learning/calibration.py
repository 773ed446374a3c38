"""Fitting the curve that makes a method's scores probabilities.

By default all labels share one rising curve. So rare labels borrow from common ones, and no
ranking changes, of images for a label or of labels for an image: a paper's method stays as it is.
"""

from typing import Self

import numpy as np
from scipy.optimize import minimize

from tagsmith.core.metrics import ratio
from tagsmith.learning.method import Method
from tagsmith.learning.steps.calibration import Calibration
from tagsmith.learning.steps.step import sigmoid

QUANTILES = (0.02, 0.2, 0.5, 0.8, 0.98)
LEAST_RISE = 0.25
CELLS = 40_000


class Calibrator(Method):
    """X holds scores, images x labels, from a model that did not train on those images.

    With `counts`, each label's number of examples, there is a curve for the rarest label and one
    for the commonest, and the others lie between them by their log frequency.
    """

    def __init__(self, counts: np.ndarray | None = None) -> None:
        self.counts = counts

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, Y = self._checked(X, y)
        cells, weights = _sample(X, Y)
        scores, truth = X.flat[cells], Y.flat[cells]
        knots = _knots(scores, truth)
        widths, blend = np.diff(knots), self._blend(Y.shape[1])
        pieces = Calibration(knots, widths, None).pieces(scores)
        along = np.stack([np.ones_like(scores), *pieces], axis=1) / [1, *widths]
        blended = blend[cells % Y.shape[1]]

        def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
            rises = flat.reshape(len(knots), -1)
            z = np.vecdot(along @ rises, blended)
            slope = along.T @ (blended * (weights * (sigmoid(z) - truth))[:, None])
            # Weak priors keep the curves finite when scores separate perfectly, and alike.
            apart = rises - rises.mean(axis=1, keepdims=True)
            prior = np.sum(rises**2) / 50 + np.sum(apart**2)
            value = weights @ (np.logaddexp(0, z) - truth * z) + prior
            return value, (slope + rises / 25 + 2 * apart).ravel()

        curves = blend.shape[1]
        bounds = [(None, None)] * curves + [(LEAST_RISE, None)] * (curves * len(widths))
        start = np.repeat([-2.0] + [1.0] * len(widths), curves)
        fit = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        rises = (fit.reshape(len(knots), -1) @ blend.T).astype(np.float32)
        self.steps_ = [Calibration(knots, rises[1:] / widths[:, None], rises[0])]
        return self

    def _blend(self, labels: int) -> np.ndarray:
        """labels x curves."""
        if self.counts is None:
            return np.ones((labels, 1))
        frequency = np.log(np.maximum(self.counts, 1))
        common = ratio(frequency - frequency.min(), np.ptp(frequency))
        return np.stack([1 - common, common], axis=1)


def _knots(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Where the true labels are, since that is where the probability moves."""
    if truth.sum() >= 50:
        knots = np.unique(np.quantile(scores[truth == 1], QUANTILES).astype(np.float32))
        if len(knots) == len(QUANTILES):
            return knots
    middle, spread = (scores.mean(), scores.std()) if len(scores) else (0, 0)
    return np.array([middle, middle + max(spread, 1e-4)], np.float32)


def _sample(X: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A bounded number of cells, and how many each stands for. Most cells are easy negatives."""
    true, false = Y == 1, Y == 0
    hard = np.quantile(X[true], 0.1) <= X if true.any() else true
    random = np.random.default_rng(0)
    cells, weights = [], []
    for kind in (true, false & hard, false & ~hard):
        members = np.flatnonzero(kind)
        cells.append(random.choice(members, min(len(members), CELLS), replace=False))
        weights.append(np.full(len(cells[-1]), max(len(members) / CELLS, 1)))
    return np.concatenate(cells), np.concatenate(weights)
