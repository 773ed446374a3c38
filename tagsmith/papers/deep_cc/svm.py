"""An independent linear SVM for each label: the chains without their links."""

from typing import Self

import numpy as np

from tagsmith.learning.method import Method
from tagsmith.learning.normalised import Normalised
from tagsmith.learning.steps.linear import Linear
from tagsmith.learning.steps.step import sigmoid
from tagsmith.learning.task import Task
from tagsmith.papers.deep_cc.hinge import TOLERANCE, fit_svms, principal_axes


class IndependentSVMs(Method):
    def __init__(self, C: float = 1.0, tol: float = TOLERANCE) -> None:
        self.C = C
        self.tol = tol

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, Y = self._checked(X, y)
        axes = principal_axes(X)
        w = fit_svms(np.insert(X @ axes, 0, 1, axis=1), Y, self.C, self.tol)
        self.steps_ = [Linear(axes @ w[:, 1:].T, w[:, 0])]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(sigmoid(self.decision_function(X)))


def method(task: Task) -> Method:
    return Normalised(IndependentSVMs(task.settings["C"]))
