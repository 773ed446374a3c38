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
from tagsmith.core.metrics import Counts, Curve

TARGET_PRECISION = "0.90"
CURVE_POINTS = np.linspace(0, 1, 21)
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
        return self.test.targets()

    @cached_property
    def scores(self) -> np.ndarray:
        return self.scores_of(self.test)

    @cached_property
    def tags(self) -> np.ndarray:
        return self.scores >= np.array(self.bundle.thresholds.best_f1)

    @cached_property
    def draws(self) -> dict[str, np.ndarray]:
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
        test = metrics.summary(self.targets, self.scores, self.tags)
        if (threshold := self.bundle.thresholds.precision.get(TARGET_PRECISION)) is not None:
            strict = self._counts(self.scores >= threshold).pooled()
            test["precision_at_target_90"] = round(float(strict.precision[0]), 5)
            test["recall_at_target_90"] = round(float(strict.recall[0]), 5)
        return {
            "val": self.bundle.metrics["val"],
            "test": test,
            "parameters": self.bundle.parameters,
            # DVC leaves lists out of its tables, which keeps these from crowding them.
            "intervals": {name: interval(draws) for name, draws in self.draws.items()},
        }

    def per_label(self) -> pd.DataFrame:
        """Test figures, blank for a label that no test image has."""
        thresholded = self._counts(self.tags)
        table = pd.DataFrame(
            {
                "label": self.manifest.vocabulary,
                "training_images": self.manifest.label_counts(),
                "test_images": thresholded.true[0].astype(int),
                "ap": pd.Series({k: c.average_precision()[0] for k, c in self.curves.items()}),
                "ap_11pt": pd.Series({k: c.interpolated().mean() for k, c in self.curves.items()}),
                "precision": thresholded.precision[0],
                "recall": thresholded.recall[0],
                "f1": thresholded.f1[0],
                "f1_at_5": self._counts(metrics.top_k(self.scores)).f1[0],
            },
            index=range(len(self.manifest.vocabulary)),
        )
        table.loc[table["test_images"] == 0, "precision":] = np.nan
        return table.round(4)

    def precision_recall(self) -> pd.DataFrame:
        """Interpolated precision at fixed levels of recall, averaged over the labels."""
        curves = [curve.interpolated(CURVE_POINTS)[0] for curve in self.curves.values()]
        precision = np.mean(curves, axis=0) if curves else 0.0
        return pd.DataFrame({"recall": CURVE_POINTS, "precision": precision}).round(4)

    def scores_of(self, images: Manifest) -> np.ndarray:
        return self.held_out.loc[images.ids, images.vocabulary].to_numpy()

    def _counts(self, tags: np.ndarray) -> Counts:
        return Counts.of(self.targets, tags, metrics.unit_weights(len(tags)))


def paired_differences(evaluations: dict[str, Evaluation]) -> pd.DataFrame:
    """The 95% interval of `first` less `second`, for every two methods."""
    rows = [
        (first, second, name, *interval(a.draws[name] - b.draws[name]))
        for (first, a), (second, b) in combinations(evaluations.items(), 2)
        for name in COMPARED
    ]
    return pd.DataFrame(rows, columns=["first", "second", "metric", "low", "high"])
