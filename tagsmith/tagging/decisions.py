"""Choosing an image's tags from its probabilities."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from tagsmith.core.bundle import Bundle
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.targets import RecallLevel


@dataclass(frozen=True)
class Rule:
    vocabulary: list[str]
    thresholds: np.ndarray
    top: int | None
    cautions: list[str]
    """Where the tags may fall short of what was asked for, here or in the words' own targets."""

    @classmethod
    def of(
        cls,
        bundle: Bundle,
        top: int | None = None,
        precision: float | None = None,
        recall: float | None = None,
    ) -> Self:
        """The `top` best tags, those that reach `precision` or `recall`, or the bundle's own."""
        if top is not None and top < 1:
            raise TagsmithError(f"top is {top}, but must be at least 1")
        cautions = [f"{word!r}: {r.shortfall}" for word, r in bundle.words.items() if r.shortfall]
        if recall is not None and precision is not None:
            raise TagsmithError(
                "ask for a precision or for a recall; single words can have both, as their "
                "targets in params.yaml"
            )
        if recall is not None:
            level, keeping = _level_for(bundle, recall), _with_target_for("precision", bundle)
            asked = bundle.tag_thresholds(level.thresholds)
            thresholds = np.minimum(asked, bundle.tag_thresholds())
            cautions += _shortfalls(level, recall, keeping)
            cautions += [f"keeping {top} tags at most may lower the recall"] if top else []
        elif precision is not None:
            keeping = _with_target_for("recall", bundle)
            thresholds = bundle.tag_thresholds(_threshold_for(bundle, precision))
            stricter = np.isin(bundle.vocabulary, _with_target_for("precision", bundle))
            thresholds = np.maximum(thresholds, stricter * bundle.tag_thresholds())
        else:
            keeping, thresholds = [], bundle.tag_thresholds(0 if top else None)
        if keeping:
            cautions.append(f"these words keep their own targets: {quoted(keeping)}")
        thresholds = np.where(
            np.isin(bundle.vocabulary, keeping), bundle.tag_thresholds(), thresholds
        )
        return cls(bundle.vocabulary, thresholds, top, cautions)

    def __call__(self, scores: np.ndarray) -> dict[str, float]:
        passed = np.flatnonzero(scores >= self.thresholds)
        best_first = passed[np.argsort(-scores[passed], kind="stable")][: self.top]
        return {self.vocabulary[label]: round(float(scores[label]), 6) for label in best_first}


def _with_target_for(kind: str, bundle: Bundle) -> list[str]:
    return [word for word, record in bundle.words.items() if getattr(record.target, kind, None)]


def _threshold_for(bundle: Bundle, precision: float) -> float:
    levels = bundle.thresholds.precision
    if level := _least_that_reaches("precision", precision, levels):
        return levels[level]
    shown = f"up to {float(max(levels)):g}" if levels else "none"
    raise TagsmithError(
        f"this model has not shown a precision of {precision:g} on held-out images "
        f"(it has shown {shown}); ask for less, or train on more labelled images"
    )


def _level_for(bundle: Bundle, recall: float) -> RecallLevel:
    levels = bundle.thresholds.recall
    if level := _least_that_reaches("recall", recall, levels):
        return levels[level]
    if levels:
        raise TagsmithError(f"recall is {recall:g}, but can be at most {max(levels)}")
    cause = "an earlier tagsmith made it" if bundle.measured else "it has seen no labelled image"
    raise TagsmithError(f"this model has no thresholds for a recall, since {cause}; train it anew")


def _least_that_reaches(name: str, asked: float, levels: Iterable[str]) -> str | None:
    if not 0 < asked < 1:
        raise TagsmithError(f"{name} is {asked:g}, but must lie between 0 and 1, as 0.9 does")
    return min((level for level in levels if float(level) >= asked), default=None)


def _shortfalls(level: RecallLevel, recall: float, keeping: list[str]) -> Iterator[str]:
    for words, fault in (
        (level.unmeasured, "can't be measured, since too few answers tell, for"),
        (level.unmet, "is met only by tagging most photos with"),
    ):
        if concerned := [word for word in words if word not in keeping]:
            yield f"a recall of {recall:g} {fault} {quoted(concerned)}"


def quoted(words: list[str]) -> str:
    return listing(map(repr, words), 10)
