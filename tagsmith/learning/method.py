"""What all methods share as scikit-learn estimators."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted, validate_data

from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN, mean_average_precision
from tagsmith.learning.steps.step import Step, run_steps


class Method(ClassifierMixin, BaseEstimator):
    """`fit(X, Y)` takes Y as images x labels, holding 1, 0 or -1 for unknown, and sets `steps_`."""

    steps_: list[Step]
    held_out_: np.ndarray | None = None
    """Calibrated probabilities for the training photos, if the method can hold each one out."""

    withheld_: Mapping[int, str] = {}
    """The words that could not be learned, and why."""

    def fit_photos(self, X: np.ndarray, photos: Manifest) -> Self:
        """`fit`, with whatever else the method wants to know of the photos."""
        Y = photos.assumed_targets()
        if not (known := (Y != UNKNOWN).any(axis=1)).all():
            X, Y = X[known], Y[known]
        return self.fit(X, Y)

    def settled(self) -> Self:
        """An unfitted copy that keeps the choices that `fit` made."""
        return clone(self)

    def why_unusable(self) -> str | None:
        """Why a bundle of its steps could not tag, if it could not."""
        return None

    def details(self) -> dict[str, Any]:
        """What `fit` found, for the bundle's record."""
        return {}

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """What the method's steps give, which is what its bundle calibrates."""
        check_is_fitted(self)
        return run_steps(self.steps_, validate_data(self, X, reset=False, dtype=np.float32))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.decision_function(X)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return (self.predict_proba(X) > 0.5).astype(np.int8)

    def score(self, X: np.ndarray, y: np.ndarray) -> float:
        """mAP."""
        return mean_average_precision(np.asarray(y), self.decision_function(X))

    def _checked(self, X: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        X, Y = validate_data(self, X, Y, multi_output=True, dtype=np.float32)
        if Y.ndim != 2 or not np.isin(Y, (UNKNOWN, 0, 1)).all():
            raise ValueError("Y must be images x labels, and hold only 1, 0 and -1 for unknown")
        self.classes_ = np.arange(Y.shape[1])
        return X, Y.astype(np.int8)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        tags.target_tags.single_output = False
        return tags
