"""Deep-CC's ensemble of classifier chains (Zheng, Li and Zhang 2016, section 3).

A chain is a linear SVM per label, in a random order, each of which sees the features and the
labels before it. In training those are the true labels (algorithm 1), so the links don't depend
on each other: a chain is one matrix [1, features, labels] and a triangular mask.
"""

from typing import Self

import numpy as np
from threadpoolctl import threadpool_limits

from tagsmith.core.parallel import core_count, threaded
from tagsmith.core.progress import progress
from tagsmith.learning.method import Method
from tagsmith.learning.normalised import Normalised
from tagsmith.learning.task import Task
from tagsmith.papers.deep_cc.hinge import TOLERANCE, fit_svms, principal_axes
from tagsmith.papers.deep_cc.settings import ChainSettings
from tagsmith.papers.deep_cc.voting import Chains

AT_ONCE = 2
"""One chain leaves cores idle between its matrix products; each more copies the features."""


class ClassifierChains(Method):
    """Each of the `chains` trains on a random `subset` of the images.

    After `fit`, `orders_[k]` lists chain k's labels in turn and `subsets_[k]` its images.
    """

    def __init__(
        self,
        chains: int = 10,
        subset: float = 0.67,
        C: float = 1.0,
        tol: float = TOLERANCE,
        random_state: int | None = 0,
    ) -> None:
        self.chains = chains
        self.subset = subset
        self.C = C
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, Y = self._checked(X, y)
        images, labels = Y.shape
        random = np.random.default_rng(self.random_state)
        size = max(1, round(self.subset * images))
        self.orders_ = np.array([random.permutation(labels) for _ in range(self.chains)])
        self.subsets_ = np.array([random.permutation(images)[:size] for _ in range(self.chains)])
        places = self.orders_.argsort(axis=1)

        axes = principal_axes(X)
        inputs = np.hstack([np.ones((images, 1), np.float32), X @ axes, Y == 1], dtype=np.float32)
        first_label = inputs.shape[1] - labels

        def fit_chain(k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            mask = np.ones((labels, inputs.shape[1]), np.float32)
            mask[:, first_label:] = places[k] < places[k][:, None]
            order, rows = self.orders_[k], self.subsets_[k]
            w = fit_svms(inputs[rows], Y[rows], self.C, self.tol, mask)[order]
            return axes @ w[:, 1:first_label].T, w[:, 0], w[:, first_label:][:, order].T

        with threadpool_limits(max(1, core_count() // AT_ONCE), "blas"):
            fitted = threaded(fit_chain, range(self.chains), ahead=AT_ONCE)
            weights, bias, links = zip(*progress(fitted, "chains", self.chains), strict=True)
        self.steps_ = [Chains(np.stack(weights), np.stack(bias), np.stack(links), places)]
        return self


def method(task: Task) -> Method:
    ecc = ChainSettings(**task.settings)
    return Normalised(ClassifierChains(ecc.chains, ecc.subset, ecc.C, random_state=ecc.seed))
