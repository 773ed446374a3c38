"""The CRF paper's Table 1: F1 of the ten best concepts, without and with refinement."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.metrics import Counts, top_k, unit_weights
from tagsmith.evaluation.figures import Evaluation

RULES: dict[str, Callable[[Evaluation], np.ndarray]] = {
    "above 0.5": lambda evaluation: evaluation.test.scores > 0.5,  # eq. 11
    "top 5": lambda evaluation: top_k(evaluation.test.scores),
    "fitted thresholds": lambda evaluation: evaluation.test.tags,
}
ENOUGH_EXAMPLES = 10


def ten_best_concepts(before: Evaluation, after: Evaluation) -> dict[str, Any]:
    """The concepts are the classifier's best on validation images, among those with examples."""
    val = before.manifest.only("val")
    counts = Counts.of(val.assumed_targets(), before.scores_of(val) > 0.5, unit_weights(len(val)))
    best = np.lexsort([-counts.f1[0], counts.true[0] < ENOUGH_EXAMPLES])[:10]
    weights = bootstrap_weights(len(before.test.ids))

    def compared(rule: Callable[[Evaluation], np.ndarray]) -> dict[str, Any]:
        old, new = (
            Counts.of(e.test.targets, rule(e), weights).f1[:, best] for e in (before, after)
        )
        return {"before": summary(old), "after": summary(new), "gain": summary(new - old)}

    return {
        "concepts": [val.vocabulary[label] for label in best],
        "rules": {name: compared(rule) for name, rule in RULES.items()},
    }


def summary(figures: np.ndarray) -> dict[str, Any]:
    """Of resamples x concepts, where the first row is the test set as it is."""
    return {"each": figures[0].round(4).tolist(), "interval": interval(figures.mean(axis=1))}
