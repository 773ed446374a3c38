"""Many linear SVMs over one matrix, solved at once.

Each label's w minimises LinearSVC's objective, |w|^2 / 2 + C * sum(max(0, 1 - y * x.w)^2). One
step of conjugate gradients for all labels is two matrix products, where a solver per label would
pass over the matrix once for each.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy import vecdot

from tagsmith.core.metrics import UNKNOWN, ratio

MAX_STEPS = 2000
RESCALE_AT = (0, 2, 5, 12, 30, 100)


def principal_axes(X: np.ndarray) -> np.ndarray:
    """A rotation of the features. It changes no optimum, but halves the steps to reach it."""
    if len(X) < X.shape[1]:
        return np.linalg.svd(X, full_matrices=False)[2].T
    return np.linalg.eigh(X.T @ X)[1]


def fit_svms(
    X: np.ndarray,
    Y: np.ndarray,
    C: float,
    tol: float,
    mask: np.ndarray | None = None,
    start: np.ndarray | None = None,
) -> np.ndarray:
    """Weights, as labels x columns of X, whose first column must be ones for the intercept.

    `mask`, of the result's shape, is 0 where a weight has to stay 0. A label is done, and leaves
    the products, once a step gains less than `tol` of its objective.
    """
    result = np.zeros((Y.shape[1], X.shape[1]), np.float32) if start is None else start.copy()
    live = _Problems.begin(X, Y, result, np.ones_like(result) if mask is None else mask)
    squares = X * X
    for step in range(MAX_STEPS):
        if step in RESCALE_AT:
            live.rescale(X, squares, C)
        gain = live.descend(X, C)
        result[live.labels] = live.w
        if not (going := gain > tol).any():
            break
        if not going.all():
            live = _Problems(**{name: rows[going] for name, rows in vars(live).items()})
    return result


@dataclass
class _Problems:
    """The solver's state, with a row for each label that is not done."""

    labels: np.ndarray
    mask: np.ndarray
    sign: np.ndarray
    w: np.ndarray
    slack: np.ndarray
    direction: np.ndarray
    last_scaled: np.ndarray
    last_norm: np.ndarray
    centre: np.ndarray
    diagonal: np.ndarray

    @classmethod
    def begin(cls, X: np.ndarray, Y: np.ndarray, start: np.ndarray, mask: np.ndarray) -> Self:
        sign = np.ascontiguousarray(np.where(Y == UNKNOWN, 0, 2 * Y - 1).T, np.float32)
        w = start * mask
        slack, zero = np.abs(sign) - sign * (w @ X.T), np.zeros_like(w)
        return cls(np.arange(len(w)), mask, sign, w, slack, zero, zero, zero[:, 0], zero, zero)

    def rescale(self, X: np.ndarray, squares: np.ndarray, C: float) -> None:
        """Approximate each Hessian by its diagonal, after centring the images inside the margin."""
        inside = (self.slack > 0) * np.float32(2 * C)
        total = 1 + inside.sum(axis=1, keepdims=True)
        self.centre = inside @ X / total * self.mask
        self.centre[:, 0] = 0
        self.diagonal = np.maximum(1 + inside @ squares - total * self.centre**2, 1)
        self.last_norm = np.zeros_like(self.last_norm)  # old directions aren't conjugate any more

    def descend(self, X: np.ndarray, C: float) -> np.ndarray:
        """Take one step, and return the share of each objective that it gained."""
        violation = np.maximum(self.slack, 0)
        objective = vecdot(self.w, self.w) / 2 + C * vecdot(violation, violation)
        gradient = (self.w - 2 * C * ((self.sign * violation) @ X)) * self.mask
        scaled = (gradient - self.centre * gradient[:, :1]) / self.diagonal
        scaled[:, 0] -= vecdot(self.centre, scaled)
        norm = vecdot(gradient, scaled)
        beta = ratio(norm - vecdot(gradient, self.last_scaled), self.last_norm)  # Polak-Ribiere
        self.direction = (beta.clip(min=0) * (self.last_norm > 0))[
            :, None
        ] * self.direction - scaled
        self.last_scaled, self.last_norm = scaled, norm

        change = self.sign * (self.direction @ X.T)
        length = self._line_search(change, C)
        self.w += length[:, None] * self.direction
        self.slack -= length[:, None] * change
        return ratio(-length * vecdot(gradient, self.direction) / 2, objective)

    def _line_search(self, change: np.ndarray, C: float) -> np.ndarray:
        """Newton's method along each direction, where the objective is piecewise quadratic."""
        along, curvature = vecdot(self.w, self.direction), vecdot(self.direction, self.direction)
        length, slack = np.zeros(len(self.w), np.float32), self.slack
        for _ in range(10):
            inside = change * (slack > 0)
            slope = along + length * curvature - 2 * C * vecdot(inside, slack)
            step = ratio(slope, curvature + 2 * C * vecdot(inside, inside))
            length -= step
            if np.all(np.abs(step) <= 0.2 * np.abs(length)):
                break
            slack = self.slack - length[:, None] * change
        return length
