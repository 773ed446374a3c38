"""From a trained method to its bundle's record: thresholds and validation figures."""

from typing import Any

import numpy as np

from tagsmith.core import trained_on
from tagsmith.core.bundle import Bundle, Thresholds
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN, summary
from tagsmith.learning.cells import Cells
from tagsmith.learning.crossfit import cross_fit
from tagsmith.learning.estimates import estimated_precision_thresholds
from tagsmith.learning.omissions import omission_rate
from tagsmith.learning.protocol import Trained
from tagsmith.learning.steps.step import bundle_of
from tagsmith.learning.thresholds import best_f1_thresholds, precision_thresholds
from tagsmith.learning.tradeoff import Tradeoff, recall_levels


def describe(method: str, trained: Trained, manifest: Manifest, settings: dict[str, Any]) -> Bundle:
    known = trained.images.only("train", "val")
    scores = trained.scores[~trained.images.rows_in("test")]
    cells = Cells.of_photos(known)
    omission = omission_rate(scores, cells)
    tradeoffs = {
        word: Tradeoff(scores[:, k], cells[:, k], omission, trained.withheld.get(k))
        for k, word in enumerate(manifest.vocabulary)
    }
    return bundle_of(
        trained.encoders,
        trained.steps,
        method=method,
        vocabulary=manifest.vocabulary,
        places=manifest.places,
        synonyms=manifest.synonyms,
        thresholds=Thresholds(
            best_f1=[tradeoff.best_f1 for tradeoff in tradeoffs.values()],
            precision=_precision_thresholds(known, cells, scores),
            recall=recall_levels(tradeoffs),
        ),
        words={word: t.record(manifest.word_targets.get(word)) for word, t in tradeoffs.items()},
        metrics={"val": _validation_figures(known, scores)},
        unusable=trained.unusable,
        data_hash=manifest.content_hash(),
        trained_on=trained_on.as_text(_labelled(manifest.only("train", "val")).hashes),
        settings=settings,
        details=trained.details,
    )


def _labelled(photos: Manifest) -> Manifest:
    return photos.where((photos.assumed_targets() != UNKNOWN).any(axis=1))


def _precision_thresholds(known: Manifest, cells: Cells, scores: np.ndarray) -> dict[str, float]:
    """Labels and answers can each show that a precision is reached.

    What keywords leave out counts as no, which can only understate it.
    """
    listed = (known.images["rest"] != "unknown").to_numpy()[:, None]
    ticks = ~cells.answered & cells.fair
    targets = np.where(listed | ticks, known.assumed_targets(), np.int8(UNKNOWN))
    counted = precision_thresholds(scores, targets) if (targets == 0).any() else {}
    if not (cells.answered & cells.fair).any():
        return counted
    estimated = estimated_precision_thresholds(scores, cells)
    return {
        level: min(counted.get(level, 1), estimated.get(level, 1))
        for level in sorted(counted | estimated)
    }


def _validation_figures(known: Manifest, scores: np.ndarray) -> dict[str, float]:
    if not (val := known.rows_in("val")).any():
        return {}
    tags = cross_fit(lambda fit, out: scores[out] >= best_f1_thresholds(scores[fit]), known.groups)
    return summary(known.only("val").assumed_targets(), scores[val], tags[val])
