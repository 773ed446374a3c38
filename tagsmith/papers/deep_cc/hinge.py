"""Many linear SVMs over one matrix, solved at once.

Each label's w minimises LinearSVC's objective, |w|^2 / 2 + C * sum(max(0, 1 - y * x.w)^2). One
step of conjugate gradients for all labels is two matrix products, where a solver per label would
pass over the matrix once for each.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy import vecdot
from scipy.linalg import eigh

from tagsmith.core.metrics import UNKNOWN, ratio

TOLERANCE = 1e-7
"""Looser is quicker, but flips votes, and one vote for a rare word can move mAP by 0.3."""
MAX_STEPS = 2000
RESCALE_AT = (0, 3, 8, 30, 100)
RESCALE_NEAR_THE_OPTIMUM_AT = (0, 30, 100)
STRONG_COLUMNS = 512
SKETCH_ROUNDS = ((1e-2, RESCALE_AT), *((tol, RESCALE_NEAR_THE_OPTIMUM_AT) for tol in (1e-3, 1e-5)))
_Fit = tuple[np.ndarray, np.ndarray]
"""Weights, and by how much each image falls short of each label's margin."""


def principal_axes(X: np.ndarray) -> np.ndarray:
    """A rotation of the features. It changes no optimum, but halves the steps to reach it."""
    if len(X) < X.shape[1]:
        return np.linalg.svd(X, full_matrices=False)[2].T
    return eigh(X.T @ X, driver="evd")[1]  # NumPy's would work in float64


def fit_svms(
    X: np.ndarray, Y: np.ndarray, C: float, tol: float, mask: np.ndarray | None = None
) -> np.ndarray:
    """Weights, as labels x columns of X, whose first column must be ones for the intercept.

    `mask`, of the result's shape, is 0 where a weight has to stay 0. A label is done, and leaves
    the products, once a step gains less than `tol` of its objective.
    """
    sign = np.ascontiguousarray(np.where(Y == UNKNOWN, 0, 2 * Y - 1).T, np.float32)
    mask = np.ones((len(sign), X.shape[1]), np.float32) if mask is None else mask
    problems = _Problems.begin(sign, *_sketch(X, sign, C, mask), mask)
    return _solve(X, problems, C, tol, RESCALE_NEAR_THE_OPTIMUM_AT)[0]


def _sketch(X: np.ndarray, sign: np.ndarray, C: float, mask: np.ndarray) -> _Fit:
    """Nearly the weights, from cheap steps on the strongest columns alone.

    In the many weak columns, images are nearly orthogonal. So those give each image some room
    of its own, as a lower C would. Each round allows for what that left out in the one before.
    """
    strength = np.einsum("ij,ij->j", X, X) / len(X)
    strength[0] = np.inf  # the intercept stays first
    strong, weak = np.split(np.argsort(-strength, kind="stable"), [STRONG_COLUMNS])
    narrow, rest, room = X.take(strong, axis=1), X.take(weak, axis=1), float(strength[weak].sum())
    lower_C, free = 1 / (1 / C + 2 * room), mask.take(strong, axis=1)
    w, slack, left_out = np.zeros_like(free), np.abs(sign), np.zeros_like(sign)
    best, best_slack, least = np.zeros_like(mask), slack.copy(), np.full(len(sign), np.inf)
    for tol, rescale_at in SKETCH_ROUNDS:
        w, slack = _solve(narrow, _Problems.begin(sign, w, slack, free), lower_C, tol, rescale_at)
        dual = 2 * lower_C * np.maximum(slack, 0)
        weak_w = (sign * dual) @ rest * mask[:, weak]
        from_weak = sign * (weak_w @ rest.T)
        weights, true_slack = np.hstack([w, weak_w]), slack + left_out - from_weak
        slack, left_out = true_slack + room * dual, from_weak - room * dual
        # Rounds can overshoot for a label that has very many images inside its margin.
        better = (objective := _objective(weights, np.maximum(true_slack, 0), C)) < least
        best[better], best_slack[better] = weights[better], true_slack[better]
        least[better] = objective[better]
    return best.take(np.argsort([*strong, *weak]), axis=1), best_slack


def _objective(w: np.ndarray, violation: np.ndarray, C: float) -> np.ndarray:
    return np.asarray(vecdot(w, w) / 2 + C * vecdot(violation, violation))


def _solve(
    X: np.ndarray, live: _Problems, C: float, tol: float, rescale_at: tuple[int, ...]
) -> _Fit:
    w, slack, squares = np.empty_like(live.w), np.empty_like(live.slack), X * X
    for step in range(MAX_STEPS):
        if step in rescale_at:
            live.rescale(X, squares, C)
        done = ~(live.descend(X, C) > tol) | (step == MAX_STEPS - 1)
        w[live.labels[done]], slack[live.labels[done]] = live.w[done], live.slack[done]
        if done.all():
            break
        if done.any():
            live = _Problems(**{name: rows[~done] for name, rows in vars(live).items()})
    return w, slack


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
    def begin(cls, sign: np.ndarray, w: np.ndarray, slack: np.ndarray, mask: np.ndarray) -> Self:
        zero = np.zeros_like(w)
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
        objective = _objective(self.w, violation, C)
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
