"""Scoring a method on the test images."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from tagsmith.core.bundle import Bundle
from tagsmith.core.intervals import interval
from tagsmith.core.manifest import Manifest
from tagsmith.tagging.measurement import Measurement

WORD_FIGURES = ["ap", "ap_11pt", "precision", "recall", "f1", "f1_at_5"]
COMPARED = ("map", "f1_at_5", "f1_thresholded")


@dataclass(frozen=True)
class Evaluation:
    bundle: Bundle
    manifest: Manifest
    held_out: pd.DataFrame

    @cached_property
    def test(self) -> Measurement:
        photos, thresholds = self.manifest.only("test"), self.bundle.tag_thresholds()
        targets, scores = photos.assumed_targets(), self.scores_of(photos)
        return Measurement(self.bundle, photos.ids, targets, scores, thresholds)

    def record(self) -> dict[str, Any]:
        judged = self.manifest.only("val", "test")
        assumed = bool((judged.targets() != judged.assumed_targets()).any())
        return {
            "val": self.bundle.metrics["val"],
            "test": self.test.summary(),
            **({"unknown_counted_as_no": True} if assumed else {}),
            "parameters": self.bundle.parameters,
            # DVC leaves lists out of its tables, which keeps these from crowding them.
            "intervals": self.test.intervals(),
        }

    def per_label(self) -> pd.DataFrame:
        """Test figures, blank for a label that no test image has."""
        counts = {
            "label": self.manifest.vocabulary,
            "training_images": self.manifest.label_counts(),
            "test_images": (self.test.targets == 1).sum(axis=0),
        }
        words = self.test.words
        figures = pd.DataFrame(list(words.values()), list(words), WORD_FIGURES, float)
        return pd.DataFrame(counts).join(figures, on="label")

    def scores_of(self, images: Manifest) -> np.ndarray:
        return self.held_out.loc[images.ids, images.vocabulary].to_numpy()


def paired_differences(evaluations: dict[str, Evaluation]) -> pd.DataFrame:
    """The 95% interval of `first` less `second`, for every two methods."""
    rows = [
        (first, second, name, *interval(a.test.draws[name] - b.test.draws[name]))
        for (first, a), (second, b) in combinations(evaluations.items(), 2)
        for name in COMPARED
        if a.test.draws
    ]
    return pd.DataFrame(rows, columns=["first", "second", "metric", "low", "high"])
