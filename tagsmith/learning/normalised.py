"""A method on features that are centred and scaled to length 1."""

from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import check_is_fitted

from tagsmith.learning.method import Method
from tagsmith.learning.steps.linear import Normalise


class Normalised(Method):
    def __init__(self, method: Method) -> None:
        self.method = method

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        X, Y = self._checked(X, y)
        normalise = Normalise(X.mean(axis=0))
        self.method_ = clone(self.method).fit(normalise(X), Y)
        self.steps_ = [normalise, *self.method_.steps_]
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        check_is_fitted(self)
        return self.method_.predict_proba(self.steps_[0](X))

    def details(self) -> dict[str, Any]:
        return self.method_.details()
