"""Average precision at finding planted errors in VOC 2007's training labels, where 5% of the true
labels are removed and as many false ones added; the mean of three plantings. Both sides rank the
same held-out scores, from `best` trained on the spoiled labels. cleanlab runs in an environment of
its own."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks.common import Row, compared, features_of, manifest_of
from benchmarks.peers import run_peer
from tagsmith.core.metrics import UNKNOWN
from tagsmith.encoders.text import embed_words
from tagsmith.evaluation.audit import error_probabilities
from tagsmith.fusion.estimator import FusionTagger


def measure() -> Iterator[Row]:
    manifest, features = manifest_of("voc2007"), features_of("voc2007", "best")
    known = manifest.only("train", "val")
    X, truth = features.matrix[manifest.rows_in("train", "val")], known.targets()
    fusion = FusionTagger(features.views, embed_words(manifest.vocabulary))
    counted, results = truth != UNKNOWN, []
    for seed in (1, 2, 3):
        targets = spoiled(truth, np.random.default_rng(seed))
        scores = fusion.fit(X, targets, known.groups).held_out_
        assert scores is not None
        wrong, ours = targets != truth, error_probabilities(targets, scores)
        # cleanlab has no ignored cells, so they are made to look right to it.
        cells, images = _cleanlab(targets, scores * counted)
        results.append(
            [average_precision_score(wrong[counted], doubt[counted]) for doubt in (ours, -cells)]
            + [average_precision_score(wrong.any(axis=1), d) for d in (ours.max(axis=1), -images)]
        )
    means = 100 * np.mean(results, axis=0).reshape(2, 2)
    for what, (a, b) in zip(("labels", "images"), means, strict=True):
        yield compared(f"AP, ranking {what}", f"{a:.1f}", f"{b:.1f}", f"{a - b:+.1f}")


def spoiled(truth: np.ndarray, random: np.random.Generator) -> np.ndarray:
    targets, count = truth.copy(), round(0.05 * np.sum(truth == 1))
    for value in (0, 1):
        targets.flat[random.choice(np.flatnonzero(truth == value), count, replace=False)] = (
            1 - value
        )
    return targets


def _cleanlab(targets: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    with tempfile.TemporaryDirectory() as scratch:
        np.savez(path := Path(scratch, "exchange.npz"), targets=targets, scores=scores)
        run_peer("cleanlab_ranking.py", ["cleanlab"], path)
        with np.load(path) as ranked:
            return ranked["cells"], ranked["images"]
