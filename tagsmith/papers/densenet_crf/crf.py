"""Refining a classifier's scores with a CRF (Nemade and Sonavane 2021, section 2.3).

For an image's ten best concepts t, the potential is psi(t) = a1 * sum(w1) + a2 * sum(w2) (eq. 7):
w1 is the classifier's log-probability and w2 comes from the association rules. There are only
2^10 states, so the likelihood and the marginals are exact.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize

from tagsmith.core.metrics import UNKNOWN
from tagsmith.learning.method import Method
from tagsmith.learning.steps.step import logit
from tagsmith.papers.densenet_crf.inference import (
    Refinement,
    best_concepts,
    state_table,
    unnormalised,
)

LEAST_CP = 1e-3
MAX_IMAGES = 5000
"""The fit has few parameters, so more images than this would only cost time."""


class ConceptCRF(Method):
    """X holds probabilities from a classifier that did not train on those images.

    `confidence` is labels x labels. With `pair_penalty`, each pair of labels and each label also
    gets a weight of its own, under that L2 penalty. After `fit`, `a1_` and `a2_` are the paper's.
    """

    def __init__(
        self, confidence: np.ndarray | None = None, pair_penalty: float | None = None
    ) -> None:
        self.confidence = confidence
        self.pair_penalty = pair_penalty

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, Y = self._checked(X, y)
        labels = Y.shape[1]
        has_rules = self.confidence is not None and self.confidence.any()
        if not has_rules and self.pair_penalty is None:
            self.a1_, self.a2_, self.steps_ = 1.0, 0.0, []
            return self
        w2 = np.zeros((labels, labels))
        if self.confidence is not None and has_rules:
            w2 = 1 + np.log(np.maximum(1 - self.confidence, LEAST_CP))  # eq. 10
            w2 = (w2 + w2.T) * (1 - np.eye(labels))

        every = len(X) // MAX_IMAGES + 1
        evidence = _Evidence.of(X[::every], Y[::every])
        cells, cell_of = np.unique(evidence.cells, return_inverse=True)
        own = 0 if self.pair_penalty is None else len(cells)
        penalty, rule_terms = self.pair_penalty or 0, w2.ravel()[evidence.cells]

        def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
            a1, a2, weights = theta[0], theta[1], theta[2:]
            potentials = a1 * evidence.w1 + a2 * rule_terms + (weights[cell_of] if own else 0)
            value, slope = evidence.negative_log_likelihood(potentials.astype(np.float32))
            # A weak pull towards "change nothing", which matters only on a handful of images.
            value += ((a1 - 1) ** 2 + a2**2 + penalty * weights @ weights) / 2
            shared = np.sum(slope * evidence.w1) + a1 - 1, np.sum(slope * rule_terms) + a2
            of_own = np.bincount(cell_of.ravel(), slope.ravel())[:own] + penalty * weights
            return value, np.concatenate([shared, of_own])

        start = np.concatenate([[0.1, 0.1], np.zeros(own)])
        theta = minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
        self.a1_, self.a2_ = float(theta[0]), float(theta[1])
        upper = np.zeros((labels, labels))
        upper.flat[cells[:own]] = theta[2:]
        pairs = self.a2_ * w2 + upper + np.triu(upper, k=1).T
        self.steps_ = [Refinement(theta[:1].astype(np.float32), pairs.astype(np.float32))]
        return self


@dataclass(frozen=True)
class _Evidence:
    """A row per image, and a column per term of the potential."""

    w1: np.ndarray
    cells: np.ndarray
    """The term's place in the upper triangle of a flattened labels x labels matrix."""
    observed: np.ndarray
    unsure: np.ndarray
    """The images with an ignored label among their concepts."""
    allowed: np.ndarray
    """For each of those, the states that agree with what is known."""
    table: np.ndarray

    @classmethod
    def of(cls, p: np.ndarray, targets: np.ndarray) -> Self:
        top = best_concepts(p)
        concepts = top.shape[1]
        first, second, table = state_table(concepts)
        truth = np.take_along_axis(targets, top, axis=1)
        w1 = np.zeros((len(p), len(first)), np.float32)
        w1[:, :concepts] = logit(np.take_along_axis(p, top, axis=1))  # eq. 8 less eq. 9
        a, b = top[:, first], top[:, second]
        unsure = np.flatnonzero((truth == UNKNOWN).any(axis=1))
        known, states = truth[unsure, None, :], table[:, :concepts]
        return cls(
            w1,
            np.minimum(a, b) * p.shape[1] + np.maximum(a, b),
            ((truth[:, first] == 1) & (truth[:, second] == 1)).astype(np.float32),
            unsure,
            ((known == states) | (known == UNKNOWN)).all(axis=2),
            table,
        )

    def negative_log_likelihood(self, potentials: np.ndarray) -> tuple[float, np.ndarray]:
        """Of the true states, with its slope in each potential."""
        weight, peak = unnormalised(potentials, self.table)
        total = weight.sum(axis=1, keepdims=True)
        log_true = np.sum(potentials * self.observed, axis=1, keepdims=True) - peak
        observed = self.observed.copy()
        # An ignored label is summed over, so it is evidence for nothing.
        agreeing = weight[self.unsure] * self.allowed
        mass = agreeing.sum(axis=1, keepdims=True)
        log_true[self.unsure], observed[self.unsure] = np.log(mass), agreeing @ self.table / mass
        value = np.sum(np.log(total) - log_true, dtype=np.float64)
        return float(value), weight @ self.table / total - observed
