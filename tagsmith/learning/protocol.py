"""How every method gets from training data to held-out, calibrated scores.

Validation photos are scored by a model that has seen none of them. What is tested and shipped
is then refitted with them. No function here reads a test label.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.learning.calibration import Calibrator
from tagsmith.learning.crossfit import cross_fitted
from tagsmith.learning.method import Method
from tagsmith.learning.steps.step import Step


@dataclass(frozen=True)
class Trained:
    encoders: list[Encoder]
    steps: list[Step]
    images: Manifest
    """The images that have scores."""
    scores: np.ndarray
    details: dict[str, Any] = field(default_factory=dict)

    def followed_by(self, method: Method) -> "Trained":
        """Add a method that learns from scores. Outside the test split, it is cross-fitted."""
        test = self.images.rows_in("test")
        known = self.images.only("train", "val")
        X, Y = self.scores[~test], known.targets()
        scores = np.empty_like(self.scores)
        scores[~test] = cross_fitted(method, X, Y, known.groups)
        scores[test] = method.fit(X, Y).predict_proba(self.scores[test])
        return Trained(self.encoders, self.steps + method.steps_, self.images, scores, self.details)


def train(method: Method, features: Features, manifest: Manifest) -> Trained:
    def fit(unfitted: Method, *splits: str) -> Method:
        return unfitted.fit_photos(
            features.matrix[manifest.rows_in(*splits)], manifest.only(*splits)
        )

    val, test = manifest.rows_in("val"), manifest.rows_in("test")
    fitted = fit(clone(method), "train")
    on_val, details = fitted.decision_function(features.matrix[val]), fitted.details()
    fitted = fitted.settled()  # frees the first fit's memory before the second
    fitted = fit(fitted, "train", "val")

    scores = np.zeros((len(manifest), len(manifest.vocabulary)), np.float32)
    if fitted.held_out_ is not None:
        scores[~test] = fitted.held_out_
    scores[val], scores[test] = on_val, fitted.decision_function(features.matrix[test])
    trained = Trained(
        features.encoders, fitted.steps_, manifest, scores, details | fitted.details()
    )
    return trained if fitted.held_out_ is not None else calibrated(trained)


def calibrated(raw: Trained) -> Trained:
    """Turn scores into probabilities. Those of the training photos are dropped.

    The curve changes no ranking, so it can't flatter the validation mAP that picks the winner.
    It isn't cross-fitted, since a curve for each fold would shuffle that ranking and lower it.
    """
    photos = raw.images
    calibrator = Calibrator().fit(raw.scores[photos.rows_in("val")], photos.only("val").targets())
    return replace(
        raw,
        steps=raw.steps + calibrator.steps_,
        images=photos.only("val", "test"),
        scores=calibrator.predict_proba(raw.scores[photos.rows_in("val", "test")]),
    )
