"""From a trained method to its bundle: thresholds, validation figures and files."""

from pathlib import Path
from typing import Any

from tagsmith.core.bundle import Bundle, Thresholds
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import summary
from tagsmith.learning.crossfit import cross_fit
from tagsmith.learning.protocol import Trained
from tagsmith.learning.steps.step import save_bundle
from tagsmith.learning.thresholds import best_f1_thresholds, precision_thresholds


def write_bundle(
    folder: Path, method: str, trained: Trained, manifest: Manifest, settings: dict[str, Any]
) -> Bundle:
    known = trained.images.only("train", "val")
    scores, targets = trained.scores[~trained.images.rows_in("test")], known.targets()
    tags = cross_fit(
        lambda fit, out: scores[out] >= best_f1_thresholds(scores[fit]),
        known.groups,
    )
    val = known.rows_in("val")
    return save_bundle(
        folder,
        trained.encoders,
        trained.steps,
        method=method,
        vocabulary=manifest.vocabulary,
        thresholds=Thresholds(
            best_f1=best_f1_thresholds(scores).astype(float).round(6).tolist(),
            precision=precision_thresholds(scores, targets),
        ),
        metrics={"val": summary(targets[val], scores[val], tags[val])},
        data_hash=manifest.content_hash(),
        settings=settings,
        details=trained.details,
    )
