"""CM-supplement against its rivals on the words that its paper calls rare."""

from typing import Any

import numpy as np

from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import mean_precisions
from tagsmith.project.results import evaluations_of
from tagsmith.project.workspace import Workspace

RARE = ["chair", "diningtable", "sofa", "tvmonitor"]


def on_rare_words(space: Workspace, ours: str, methods: list[str]) -> dict[str, Any]:
    """Each network's 11-point mAP, and the interval of `ours` less it."""
    manifest = Manifest.load(space.manifest)
    columns, drawn = np.flatnonzero(np.isin(manifest.vocabulary, RARE)), {}
    for method, evaluation in evaluations_of(space, manifest, methods).items():
        targets, scores = evaluation.test.targets[:, columns], evaluation.test.scores[:, columns]
        drawn[method] = mean_precisions(targets, scores, bootstrap_weights(len(targets)))[1]
    return {
        method: {"map_11pt": round(draws[0], 5), "lead": interval(drawn[ours] - draws)}
        for method, draws in drawn.items()
    }
