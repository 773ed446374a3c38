"""From a trained method to its bundle's record: thresholds and validation figures."""

from typing import Any

import numpy as np

from tagsmith.core.bundle import Bundle, Thresholds
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import summary
from tagsmith.learning.crossfit import cross_fit
from tagsmith.learning.protocol import Trained
from tagsmith.learning.steps.step import bundle_of
from tagsmith.learning.thresholds import best_f1_thresholds, precision_thresholds


def describe(method: str, trained: Trained, manifest: Manifest, settings: dict[str, Any]) -> Bundle:
    known = trained.images.only("train", "val")
    scores = trained.scores[~trained.images.rows_in("test")]
    return bundle_of(
        trained.encoders,
        trained.steps,
        method=method,
        vocabulary=manifest.vocabulary,
        thresholds=Thresholds(
            best_f1=best_f1_thresholds(scores).astype(float).round(6).tolist(),
            precision=precision_thresholds(scores, known.targets()),
        ),
        metrics={"val": _validation_figures(known, scores)},
        unusable=trained.unusable,
        data_hash=manifest.content_hash(),
        settings=settings,
        details=trained.details,
    )


def _validation_figures(known: Manifest, scores: np.ndarray) -> dict[str, float]:
    if not (val := known.rows_in("val")).any():
        return {}
    tags = cross_fit(lambda fit, out: scores[out] >= best_f1_thresholds(scores[fit]), known.groups)
    return summary(known.only("val").assumed_targets(), scores[val], tags[val])
