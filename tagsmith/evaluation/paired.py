"""Two models on the same photos. Their draws keep the same photos, so that luck cancels out."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagsmith.core import metrics
from tagsmith.core.errors import TagsmithError
from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.words import label_key
from tagsmith.evaluation.terms import NAMES
from tagsmith.tagging.measurement import Measurement


def verdict(low: float, high: float) -> str:
    return "worse" if high < 0 else "better" if low > 0 else "within noise"


@dataclass(frozen=True)
class Difference:
    first: float
    second: float
    difference: float
    """The second less the first."""
    interval: list[float]
    verdict: str

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray) -> Self:
        """From each side's figure for each row of `bootstrap_weights`."""
        a, b, gain = (round(float(draws[0]), 5) + 0 for draws in (first, second, second - first))
        ends = [end + 0 for end in interval(second - first)]  # adding 0 turns -0.0 into 0.0
        return cls(a, b, gain, ends, verdict(*ends))

    def __str__(self) -> str:
        low, high = (100 * end for end in self.interval)
        return f"{100 * self.difference:+.1f} ({low:+.1f} to {high:+.1f})"


@dataclass(frozen=True)
class Comparison:
    """On the words that both models have."""

    figures: dict[str, Difference]
    words: dict[str, Difference]
    """In average precision, the greatest loss first."""
    left_out: list[str]
    """The words that only one of them has."""

    @classmethod
    def of(cls, first: Measurement, second: Measurement) -> Self:
        ours, theirs = (
            {label_key(word): k for k, word in enumerate(model.bundle.vocabulary)}
            for model in (first, second)
        )
        if not (shared := [key for key in ours if key in theirs]):
            raise TagsmithError("the two models share no word, so they can't be compared")
        a, b = ([columns[key] for key in shared] for columns in (ours, theirs))
        targets = first.targets[:, a]
        sides = (first.scores[:, a], first.tags[:, a]), (second.scores[:, b], second.tags[:, b])
        weights = bootstrap_weights(len(targets))
        before, after = (metrics.figures(targets, *side, weights) for side in sides)

        def in_ap(k: int) -> Difference:
            curves = (metrics.Curve.of(targets[:, k], p[:, k], weights) for p, _ in sides)
            return Difference.of(*(curve.average_precision() for curve in curves))

        words = {
            first.bundle.vocabulary[a[k]]: in_ap(k) for k in metrics.labels_that_occur(targets)
        }
        every = (*first.bundle.vocabulary, *second.bundle.vocabulary)
        unshared = ours.keys() ^ theirs.keys()
        return cls(
            {name: Difference.of(before[name], after[name]) for name in NAMES},
            dict(sorted(words.items(), key=lambda item: item[1].difference)),
            [word for word in every if label_key(word) in unshared],
        )
