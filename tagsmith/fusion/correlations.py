"""Trying the papers' models of label correlation on top of a method's probabilities."""

import numpy as np

from tagsmith.core.metrics import UNKNOWN, average_precisions, ratio
from tagsmith.fusion.search import clearly_better
from tagsmith.learning.calibration import Calibrator
from tagsmith.learning.crossfit import cross_fitted
from tagsmith.learning.method import Method
from tagsmith.papers.deep_cc.chains import ClassifierChains
from tagsmith.papers.densenet_crf.crf import ConceptCRF

MODELS: dict[str, list[Method]] = {
    "none": [],
    "crf": [ConceptCRF(pair_penalty=10)],
    "chains": [ClassifierChains(chains=3), Calibrator()],
}
LEAST_IMAGES = 200
LEAST_EXPLAINED = 0.01


def usable(Y: np.ndarray) -> list[str]:
    """Chains learn every word afresh, so they would wipe out one that has only its name."""
    taught = ((Y == 1).any(axis=0) & (Y == 0).any(axis=0)).all()
    return [name for name in MODELS if taught or name != "chains"]


def best_model(p: np.ndarray, Y: np.ndarray, groups: np.ndarray) -> tuple[str, dict[str, float]]:
    """The model that clearly improves held-out mAP, if one does, and what each one gains."""
    if len(p) < LEAST_IMAGES or not (Y == 1).any() or _explained(p, Y) < LEAST_EXPLAINED:
        return "none", {}
    plain = average_precisions(Y, p)
    results = {
        name: average_precisions(Y, cross_fitted(MODELS[name][0], p, Y, groups, count=2))
        for name in usable(Y)
        if MODELS[name]
    }
    gains = {name: round(float(np.mean(result - plain)), 4) for name, result in results.items()}
    winners = [name for name, result in results.items() if clearly_better(result, plain)]
    return max(winners, key=gains.__getitem__, default="none"), gains


def _explained(p: np.ndarray, Y: np.ndarray) -> float:
    """The share of a word's errors that a linear fit to all words' probabilities foresees.

    It takes milliseconds, and where it finds nothing the models aren't worth their seconds.
    """
    errors, inputs = (Y - p) * (Y != UNKNOWN), (p - p.mean(axis=0)).astype(float)
    spread = np.linalg.solve(inputs.T @ inputs + 10 * np.eye(p.shape[1]), inputs.T)
    left = (errors - inputs @ (spread @ errors)) / (1 - np.vecdot(inputs, spread.T))[:, None]
    before, after = np.sum(errors**2, axis=0), np.sum(left**2 * (Y != UNKNOWN), axis=0)
    return float(ratio(before - after, before)[(Y == 1).any(axis=0)].mean())
