"""Two models on the same photos. Their draws keep the same photos, so that luck cancels out."""

from collections.abc import Sequence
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
        a, b, gain = (round(float(draws[0]), 5) for draws in (first, second, second - first))
        ends = interval(second - first)
        return cls(a, b, gain, ends, verdict(*ends))

    def __str__(self) -> str:
        low, high = (100 * end for end in self.interval)
        return f"{100 * self.difference:+z.1f} ({low:+z.1f} to {high:+z.1f})"


def in_map(targets: np.ndarray, first: np.ndarray, second: np.ndarray) -> Difference:
    """Of two tables of scores."""
    weights = bootstrap_weights(len(targets))
    return Difference.of(
        *(metrics.mean_precisions(targets, p, weights)[0] for p in (first, second))
    )


def by_word(
    words: Sequence[str], targets: np.ndarray, first: np.ndarray, second: np.ndarray
) -> dict[str, Difference]:
    """In the average precision of each word that occurs, the greatest loss first."""
    weights, differences = bootstrap_weights(len(targets)), {}
    for k in metrics.labels_that_occur(targets):
        curves = (metrics.Curve.of(targets[:, k], p[:, k], weights) for p in (first, second))
        differences[words[k]] = Difference.of(*(curve.average_precision() for curve in curves))
    return dict(sorted(differences.items(), key=lambda item: item[1].difference))


@dataclass(frozen=True)
class Comparison:
    """On the words that both models have."""

    figures: dict[str, Difference]
    words: dict[str, Difference]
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

        names = [first.bundle.vocabulary[k] for k in a]
        every = (*first.bundle.vocabulary, *second.bundle.vocabulary)
        unshared = ours.keys() ^ theirs.keys()
        return cls(
            {name: Difference.of(before[name], after[name]) for name in NAMES},
            by_word(names, targets, first.scores[:, a], second.scores[:, b]),
            [word for word in every if label_key(word) in unshared],
        )
