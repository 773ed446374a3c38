"""How every method gets from training data to held-out, calibrated scores.

Validation photos are scored by a model that has seen none of them. What is tested and shipped
is then refitted with them. No function here reads a test label.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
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
    withheld: Mapping[int, str] = field(default_factory=dict)
    unusable: str | None = None

    def followed_by(self, method: Method) -> Trained:
        """Add a method that learns from scores. Outside the test split, it is cross-fitted."""
        test = self.images.rows_in("test")
        known = self.images.only("train", "val")
        X, Y = self.scores[~test], known.assumed_targets()
        scores = np.empty_like(self.scores)
        scores[~test] = cross_fitted(method, X, Y, known.groups)
        scores[test] = method.fit(X, Y).predict_proba(self.scores[test])
        return replace(self, steps=self.steps + method.steps_, scores=scores)


def train(method: Method, features: Features, manifest: Manifest) -> Trained:
    def fit(unfitted: Method, rows: np.ndarray) -> Method:
        X = features.matrix if rows.all() else features.matrix[rows]  # a copy can be gigabytes
        return unfitted.fit_photos(X, manifest.where(rows))

    val, test = manifest.rows_in("val"), manifest.rows_in("test")
    scores = np.zeros((len(manifest), len(manifest.vocabulary)), np.float32)
    fitted = fit(clone(method), ~val & ~test)
    details = fitted.details()
    if val.any():
        scores[val] = fitted.decision_function(features.matrix[val])
        fitted = fitted.settled()  # frees the first fit's memory before the second
        fitted = fit(fitted, ~test)
    if test.any():
        scores[test] = fitted.decision_function(features.matrix[test])
    trained = Trained(
        *(features.encoders, fitted.steps_, manifest, scores, details | fitted.details()),
        withheld=fitted.withheld_,
        unusable=fitted.why_unusable(),
    )
    if fitted.held_out_ is None:
        return calibrated(trained)
    scores[~val & ~test] = fitted.held_out_[~val[~test]]
    return trained


def calibrated(raw: Trained) -> Trained:
    """Turn scores into probabilities. Those of the training photos are dropped.

    The curve changes no ranking, so it can't flatter the validation mAP that picks the winner.
    It isn't cross-fitted, since a curve for each fold would shuffle that ranking and lower it.
    """
    photos = raw.images
    if not photos.rows_in("val").any():
        raise TagsmithError(
            "only fusion can learn without validation photos; label at least 50 photos, "
            "or leave the other methods out of `run`"
        )
    calibrator = Calibrator().fit(
        raw.scores[photos.rows_in("val")], photos.only("val").assumed_targets()
    )
    return replace(
        raw,
        steps=raw.steps + calibrator.steps_,
        images=photos.only("val", "test"),
        scores=calibrator.predict_proba(raw.scores[photos.rows_in("val", "test")]),
    )
