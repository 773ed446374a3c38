"""Choosing an image's tags from its probabilities."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagsmith.core.bundle import Bundle
from tagsmith.core.errors import TagsmithError


@dataclass(frozen=True)
class Rule:
    vocabulary: list[str]
    thresholds: np.ndarray
    top: int | None

    @classmethod
    def of(cls, bundle: Bundle, top: int | None = None, precision: float | None = None) -> Self:
        """The `top` best tags, those that reach `precision`, both, or by default the best F1."""
        if top is not None and top < 1:
            raise TagsmithError(f"top is {top}, but must be at least 1")
        if precision is not None:
            thresholds = bundle.tag_thresholds(_threshold_for(bundle, precision))
        else:
            thresholds = bundle.tag_thresholds(0 if top else None)
        return cls(bundle.vocabulary, thresholds, top)

    def __call__(self, scores: np.ndarray) -> dict[str, float]:
        passed = np.flatnonzero(scores >= self.thresholds)
        best_first = passed[np.argsort(-scores[passed], kind="stable")][: self.top]
        return {self.vocabulary[label]: round(float(scores[label]), 6) for label in best_first}


def _threshold_for(bundle: Bundle, precision: float) -> float:
    if not 0 < precision < 1:
        raise TagsmithError(
            f"precision is {precision:g}, but must lie between 0 and 1, as 0.9 does"
        )
    reached = {float(level): threshold for level, threshold in bundle.thresholds.precision.items()}
    if enough := [level for level in reached if level >= precision]:
        return reached[min(enough)]
    shown = f"up to {max(reached):g}" if reached else "none"
    raise TagsmithError(
        f"this model has not shown a precision of {precision:g} on held-out images "
        f"(it has shown {shown}); ask for less, or train on more labelled images"
    )
