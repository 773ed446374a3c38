"""mAP in five-fold cross-validation on Corel5k's 4,500 training images, with the folds pooled and a
paired 95% interval. The alternative is untuned kernel ridge regression (exp(2(cos - 1)), ridge 0.1)
on the same backbones' own summary vectors, then one logistic model over its leave-one-out score,
the label's log frequency and, for `best`, the standardised similarity to "a photo of {label}."."""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.common import Row, compared, features_of, manifest_of, paired_maps
from tagsmith.encoders import text
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.learning.crossfit import folds
from tagsmith.learning.steps.step import unit_rows


def measure() -> Iterator[Row]:
    manifest = manifest_of("corel5k")
    known, rows = manifest.only("train", "val"), manifest.rows_in("train", "val")
    Y, names = known.targets(), text.embed_words(manifest.vocabulary)
    with patch.object(text, "PROMPTS", ["a photo of {}."]):
        plain_names = text.embed_words(manifest.vocabulary)
    for preset in ("fast", "best"):
        features = features_of("corel5k", preset)
        X = features.matrix[rows]
        summaries = [matrix[rows, : encoder.views[0]] for encoder, matrix in features.by_encoder()]
        similarity = unit_rows(summaries[0]) @ plain_names.T if preset == "best" else None
        fusion = FusionTagger(features.views, names if preset == "best" else None)
        ours, theirs = np.zeros((2, *Y.shape))
        for fit, out in folds(known.groups):
            ours[out] = fusion.fit(X[fit], Y[fit], known.groups[fit]).predict_proba(X[out])
            theirs[out] = _plain_kernel_ridge(summaries, similarity, Y, fit)[out]
        yield compared(f"mAP, `{preset}`", *paired_maps(Y, ours, theirs))


def _plain_kernel_ridge(
    summaries: list[np.ndarray], similarity: np.ndarray | None, Y: np.ndarray, fit: np.ndarray
) -> np.ndarray:
    Z = unit_rows(np.hstack([unit_rows(block - block[fit].mean(axis=0)) for block in summaries]))
    K, T = np.exp(2 * (Z @ Z[fit].T - 1)), Y[fit].astype(np.float32)
    inverse = np.linalg.inv(K[fit] + 0.1 * np.eye(len(T), dtype=np.float32))
    scores = K @ (coefficients := inverse @ T)
    scores[fit] = T - coefficients / inverse.diagonal()[:, None]
    inputs = [scores, np.broadcast_to(np.log(T.sum(axis=0) + 1), Y.shape)]
    if similarity is not None:
        inputs.append((similarity - similarity[fit].mean(axis=0)) / similarity[fit].std(axis=0))
    cells = np.stack(inputs, axis=2)
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(cells[fit].reshape(-1, len(inputs)), T.ravel())
    return np.asarray(cells @ model.coef_[0] + model.intercept_)
