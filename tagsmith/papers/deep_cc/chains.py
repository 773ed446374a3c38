"""Deep-CC's ensemble of classifier chains (Zheng, Li and Zhang 2016, section 3).

A chain is a linear SVM per label, in a random order, each of which sees the features and the
labels before it. In training those are the true labels (algorithm 1), so the links don't depend
on each other: a chain is one matrix [1, features, labels] and a triangular mask.
"""

from typing import Self

import numpy as np

from tagsmith.core.progress import progress
from tagsmith.learning.method import Method
from tagsmith.learning.normalised import Normalised
from tagsmith.learning.task import Task
from tagsmith.papers.deep_cc.hinge import fit_svms, principal_axes
from tagsmith.papers.deep_cc.settings import ChainSettings
from tagsmith.papers.deep_cc.voting import Chains


class ClassifierChains(Method):
    """Each of the `chains` trains on a random `subset` of the images.

    After `fit`, `orders_[k]` lists chain k's labels in turn and `subsets_[k]` its images.
    """

    def __init__(
        self,
        chains: int = 10,
        subset: float = 0.67,
        C: float = 1.0,
        tol: float = 5e-5,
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
        inputs = np.hstack([np.ones((images, 1)), X @ axes, Y == 1], dtype=np.float32)
        first_label = inputs.shape[1] - labels
        mask = np.ones((labels, inputs.shape[1]), np.float32)
        w, weights, bias, links = None, [], [], []
        for k in progress(range(self.chains), "chains", self.chains):
            order, rows = self.orders_[k], self.subsets_[k]
            mask[:, first_label:] = places[k] < places[k][:, None]
            w = fit_svms(inputs[rows], Y[rows], self.C, self.tol, mask, start=w)
            weights.append(axes @ w[order, 1:first_label].T)
            bias.append(w[order, 0])
            links.append(w[order, first_label:][:, order].T)
        self.steps_ = [Chains(np.stack(weights), np.stack(bias), np.stack(links), places)]
        return self


def method(task: Task) -> Method:
    ecc = ChainSettings(**task.settings)
    return Normalised(ClassifierChains(ecc.chains, ecc.subset, ecc.C, random_state=ecc.seed))
