"""Trying the papers' models of label correlation on top of a method's probabilities."""

import numpy as np

from tagsmith.core.metrics import average_precisions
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


def best_model(p: np.ndarray, Y: np.ndarray, groups: np.ndarray) -> tuple[str, dict[str, float]]:
    """The model that clearly improves held-out mAP, if one does, and what each one gains."""
    if len(p) < LEAST_IMAGES or not (Y == 1).any():
        return "none", {}
    plain = average_precisions(Y, p)
    results = {
        name: average_precisions(Y, cross_fitted(methods[0], p, Y, groups, count=2))
        for name, methods in MODELS.items()
        if methods
    }
    gains = {name: round(float(np.mean(result - plain)), 4) for name, result in results.items()}
    winners = [name for name, result in results.items() if clearly_better(result, plain)]
    return max(winners, key=gains.__getitem__, default="none"), gains
