"""Scoring a method on the test images."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from tagsmith.core import metrics
from tagsmith.core.bundle import Bundle
from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import Curve
from tagsmith.tagging.measuring import at_target_precision

CURVE_POINTS = np.linspace(0, 1, 21)
WORD_FIGURES = ["ap", "ap_11pt", "precision", "recall", "f1", "f1_at_5"]
COMPARED = ("map", "f1_at_5", "f1_thresholded")


@dataclass(frozen=True)
class Evaluation:
    bundle: Bundle
    manifest: Manifest
    held_out: pd.DataFrame

    @cached_property
    def test(self) -> Manifest:
        return self.manifest.only("test")

    @cached_property
    def targets(self) -> np.ndarray:
        return self.test.assumed_targets()

    @cached_property
    def scores(self) -> np.ndarray:
        return self.scores_of(self.test)

    @cached_property
    def tags(self) -> np.ndarray:
        return self.scores >= self.bundle.tag_thresholds()

    @cached_property
    def draws(self) -> dict[str, np.ndarray]:
        if not len(self.targets):
            return {}
        weights = bootstrap_weights(len(self.targets))
        return metrics.figures(self.targets, self.scores, self.tags, weights)

    @cached_property
    def curves(self) -> dict[int, Curve]:
        weights = metrics.unit_weights(len(self.targets))
        return {
            label: Curve.of(self.targets[:, label], self.scores[:, label], weights)
            for label in metrics.labels_that_occur(self.targets)
        }

    def record(self) -> dict[str, Any]:
        test: dict[str, float] = {}
        if len(self.targets):
            test |= metrics.summary(self.targets, self.scores, self.tags)
            test |= at_target_precision(self.bundle, self.targets, self.scores)
        judged = self.manifest.only("val", "test")
        assumed = bool((judged.targets() != judged.assumed_targets()).any())
        return {
            "val": self.bundle.metrics["val"],
            "test": test,
            **({"unknown_counted_as_no": True} if assumed else {}),
            "parameters": self.bundle.parameters,
            # DVC leaves lists out of its tables, which keeps these from crowding them.
            "intervals": {name: interval(draws) for name, draws in self.draws.items()},
        }

    def per_label(self) -> pd.DataFrame:
        """Test figures, blank for a label that no test image has."""
        counts = {
            "label": self.manifest.vocabulary,
            "training_images": self.manifest.label_counts(),
            "test_images": (self.targets == 1).sum(axis=0),
        }
        figures = metrics.by_word(self.targets, self.scores, self.tags)
        table = pd.DataFrame(list(figures.values()), list(figures), WORD_FIGURES, float)
        return pd.DataFrame(counts).join(table)

    def precision_recall(self) -> pd.DataFrame:
        """Interpolated precision at fixed levels of recall, averaged over the labels."""
        curves = [curve.interpolated(CURVE_POINTS)[0] for curve in self.curves.values()]
        precision = np.mean(curves, axis=0) if curves else 0.0
        return pd.DataFrame({"recall": CURVE_POINTS, "precision": precision}).round(4)

    def scores_of(self, images: Manifest) -> np.ndarray:
        return self.held_out.loc[images.ids, images.vocabulary].to_numpy()


def paired_differences(evaluations: dict[str, Evaluation]) -> pd.DataFrame:
    """The 95% interval of `first` less `second`, for every two methods."""
    rows = [
        (first, second, name, *interval(a.draws[name] - b.draws[name]))
        for (first, a), (second, b) in combinations(evaluations.items(), 2)
        for name in COMPARED
        if a.draws
    ]
    return pd.DataFrame(rows, columns=["first", "second", "metric", "low", "high"])
