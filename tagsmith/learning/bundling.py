"""From a trained method to its bundle's record: thresholds and validation figures."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tagsmith.core.bundle import NEVER, Bundle, Thresholds, WordRecord
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN, summary
from tagsmith.learning.cells import Cells
from tagsmith.learning.crossfit import cross_fit
from tagsmith.learning.estimates import estimated_precision_thresholds, word_estimates
from tagsmith.learning.omissions import omission_rate
from tagsmith.learning.protocol import Trained
from tagsmith.learning.steps.step import bundle_of
from tagsmith.learning.thresholds import best_f1_thresholds, precision_thresholds


def describe(method: str, trained: Trained, manifest: Manifest, settings: dict[str, Any]) -> Bundle:
    known = trained.images.only("train", "val")
    scores = trained.scores[~trained.images.rows_in("test")]
    cells, best_f1 = Cells.of_photos(known), best_f1_thresholds(scores).astype(float).round(6)
    records = _word_records(scores, cells, best_f1, trained.withheld)
    return bundle_of(
        trained.encoders,
        trained.steps,
        method=method,
        vocabulary=manifest.vocabulary,
        thresholds=Thresholds(
            best_f1=best_f1.tolist(), precision=_precision_thresholds(known, cells, scores)
        ),
        words=dict(zip(manifest.vocabulary, records, strict=True)),
        metrics={"val": _validation_figures(known, scores)},
        unusable=trained.unusable,
        data_hash=manifest.content_hash(),
        settings=settings,
        details=trained.details,
    )


def _word_records(
    scores: np.ndarray, cells: Cells, thresholds: np.ndarray, withheld: Mapping[int, str]
) -> Iterator[WordRecord]:
    omission = omission_rate(scores, cells)
    for word, best in enumerate(thresholds):
        yield word_record(scores[:, word], cells[:, word], best, omission, withheld.get(word))


def word_record(
    scores: np.ndarray, cells: Cells, threshold: float, omission: float, withheld: str | None
) -> WordRecord:
    precision, recall = word_estimates(scores, cells, NEVER if withheld else threshold, omission)
    yes, no = int(cells.yes.sum()), int(cells.no.sum())
    return WordRecord(yes=yes, no=no, precision=precision, recall=recall, withheld=withheld)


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
