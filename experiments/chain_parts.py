"""From independent SVMs to Deep-CC's chains one change at a time, to see what each does."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tagsmith.core import metrics
from tagsmith.core.features import Features
from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.manifest import Manifest
from tagsmith.learning.steps.linear import Normalise
from tagsmith.papers.deep_cc.chains import ClassifierChains
from tagsmith.papers.deep_cc.settings import ChainSettings
from tagsmith.papers.deep_cc.svm import IndependentSVMs
from tagsmith.project.workspace import Workspace

FIGURES = ("map", "precision_at_5", "recall_at_5", "f1_at_5", "image_f1_at_5")


def chain_parts(space: Workspace, features: str, seeds: tuple[int, ...]) -> pd.DataFrame:
    """Each variant's figures on the test images, and the interval of its F1 less the SVMs'."""
    manifest, matrix = Manifest.load(space.manifest), Features.load(space.features(features)).matrix
    test, Y = manifest.rows_in("test"), manifest.targets()
    X, weights = Normalise(matrix[~test].mean(axis=0))(matrix), bootstrap_weights(test.sum())
    rows, baseline = [], None
    for variant, seed, scores in _variants(X[~test], Y[~test], X[test], space.params.ecc, seeds):
        drawn = metrics.figures(Y[test], scores, best := metrics.top_k(scores), weights)
        baseline = baseline or drawn
        low, high = interval(drawn["f1_at_5"] - baseline["f1_at_5"])
        rows.append(
            {"variant": variant, "seed": seed}
            | {name: round(drawn[name][0], 5) for name in FIGURES}
            | {"words_given": best.any(axis=0).sum(), "low": low, "high": high}
        )
    return pd.DataFrame(rows)


def _variants(
    X: np.ndarray, Y: np.ndarray, unseen: np.ndarray, ecc: ChainSettings, seeds: tuple[int, ...]
) -> Iterator[tuple[str, int, np.ndarray]]:
    def svms(rows: np.ndarray | slice) -> np.ndarray:
        return IndependentSVMs(ecc.C).fit(X[rows], Y[rows]).decision_function(unseen)

    def chains(subset: float, seed: int) -> ClassifierChains:
        return ClassifierChains(ecc.chains, subset, ecc.C, random_state=seed).fit(X, Y)

    first, *others = seeds
    yield "svm", first, svms(slice(None))
    fitted = chains(ecc.subset, first)
    yield "subsets", first, np.mean([svms(rows) for rows in fitted.subsets_], axis=0)
    yield "links", first, fitted.steps_[0].margins(unseen).mean(axis=0)  # type: ignore[attr-defined]
    yield "votes", first, fitted.predict_proba(unseen)
    yield "all_images", first, chains(1, first).predict_proba(unseen)
    for seed in others:
        yield "votes", seed, chains(ecc.subset, seed).predict_proba(unseen)
