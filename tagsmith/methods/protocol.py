"""How every method gets from training data to held-out, calibrated scores.

Validation images are scored by a model that has seen none of them. What is tested and shipped
may then be refitted with them. No function here reads a test label.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.methods.base import Method
from tagsmith.methods.calibration import Calibrator
from tagsmith.methods.crossfit import cross_fitted
from tagsmith.methods.heads.linear import Normalise
from tagsmith.methods.heads.step import Step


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


def train_on_features(method: Method, features: Features, manifest: Manifest) -> Trained:
    scores = np.zeros((len(manifest), len(manifest.vocabulary)), np.float32)
    for fit_on, held_out in ((["train"], "val"), (["train", "val"], "test")):
        X = features.matrix[manifest.rows_in(*fit_on)]
        normalise = Normalise(X.mean(axis=0))
        method.fit(normalise(X), manifest.only(*fit_on).targets())
        rows = manifest.rows_in(held_out)
        scores[rows] = method.decision_function(normalise(features.matrix[rows]))
    return calibrated(features.encoders, [normalise, *method.steps_], manifest, scores)


def calibrated(
    encoders: list[Encoder], steps: list[Step], manifest: Manifest, scores: np.ndarray
) -> Trained:
    """`scores` has a row for every image; those of the training images are dropped.

    The curve changes no ranking, so it can't flatter the validation mAP that picks the winner.
    It isn't cross-fitted, since a curve for each fold would shuffle that ranking and lower it.
    """
    calibrator = Calibrator().fit(scores[manifest.rows_in("val")], manifest.only("val").targets())
    held_out = calibrator.predict_proba(scores[manifest.rows_in("val", "test")])
    return Trained(encoders, steps + calibrator.steps_, manifest.only("val", "test"), held_out)
