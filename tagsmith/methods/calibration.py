"""Fitting the curve that makes a method's scores probabilities.

All labels share one rising curve. So rare labels borrow from common ones, and no ranking changes,
neither of images for a label nor of labels for an image: a paper's method stays the paper's.
"""

from dataclasses import replace
from typing import Self

import numpy as np
from scipy.optimize import minimize

from tagsmith.core.metrics import IGNORED
from tagsmith.methods.base import Method
from tagsmith.methods.heads.calibration import Calibration
from tagsmith.methods.heads.step import sigmoid

QUANTILES = (0.02, 0.2, 0.5, 0.8, 0.98)
LEAST_RISE = 0.25


class Calibrator(Method):
    """X holds scores, images x labels, from a model that did not train on those images."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, Y = self._checked(X, y)
        scores, truth = X[Y != IGNORED], Y[Y != IGNORED]
        # The knots go where the true labels are, since that is where the probability moves.
        knots = np.unique(np.quantile(scores[truth == 1], QUANTILES)) if truth.any() else []
        if len(knots) < len(QUANTILES) or truth.sum() < 50:
            knots = np.mean(scores) + (np.std(scores) or 1) * np.array([0, 1])
        widths = np.diff(knots)
        curve = Calibration(np.asarray(knots, np.float32), np.ones_like(widths), np.zeros(1))
        design = np.stack([np.ones_like(scores), *curve.pieces(scores)], axis=1) / [1, *widths]

        def loss(rises: np.ndarray) -> tuple[float, np.ndarray]:
            z = design @ rises
            # A weak prior keeps the curve finite when the scores separate perfectly.
            value = np.sum(np.logaddexp(0, z) - truth * z) + rises @ rises / 50
            return value, (sigmoid(z) - truth) @ design + rises / 25

        bounds = [(None, None)] + [(LEAST_RISE, None)] * len(widths)
        start = np.array([-2.0] + [1.0] * len(widths))
        fit = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
        slopes, bias = (fit[1:] / widths).astype(np.float32), fit[:1].astype(np.float32)
        self.steps_ = [replace(curve, slopes=slopes, bias=bias)]
        return self
