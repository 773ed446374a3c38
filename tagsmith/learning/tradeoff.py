"""One word's trade of precision for recall, and the thresholds that meet a target.

A threshold that just reaches a target on the photos at hand misses it on every second set of new
ones. So thresholds are read from the plausible outcomes that `estimates` draws, and hold in nine of
ten. That also serves answers, which are no fair sample to count. `benchmarks/recall.py` compares it
with simpler rules, on training photos alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy.special import expit

from tagsmith.core.bundle import NEVER, WordRecord
from tagsmith.core.metrics import ratio
from tagsmith.core.targets import RecallLevel, Target
from tagsmith.learning.cells import Cells
from tagsmith.learning.estimates import (
    EDGES,
    FIRST_TAGGED,
    drawn_counts,
    enough_answers,
    word_estimates,
)
from tagsmith.learning.steps.step import logit
from tagsmith.learning.thresholds import best_f1_thresholds

RISK = 0.1
RECALLS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)
TOO_FEW = "can't be measured, since too few photos are known to have the word or to lack it"


class Cut(NamedTuple):
    threshold: float
    shortfall: Literal["unmeasured", "unmet"] | None = None


@dataclass(frozen=True)
class Tradeoff:
    """A target is a least value: a word that meets it at its best F1 stays there."""

    held_out: np.ndarray
    cells: Cells
    omission: float
    """The `omission_rate` of all words."""
    withheld: str | None = None
    risk: float = RISK

    @cached_property
    def best_f1(self) -> float:
        return round(float(best_f1_thresholds(self.held_out[:, None])[0]), 6)

    def record(self, target: Target | None) -> WordRecord:
        threshold, shortfall = self._for_target(target)
        precision, recall = word_estimates(self.held_out, self.cells, threshold, self.omission)
        return WordRecord(
            yes=int(self.cells.yes.sum()),
            no=int(self.cells.no.sum()),
            precision=precision,
            recall=recall,
            withheld=self.withheld,
            threshold=threshold,
            target=target,
            shortfall=shortfall,
        )

    def for_recall(self, level: float, most: float) -> Cut:
        """The highest threshold, up to `most`, that finds this share of the word's photos."""
        # With fewer examples, even finding every one would not show the recall.
        if measured := self._has_enough and level ** len(self._examples) <= self.risk:
            thresholds, _, recall = self._sure
            highest = thresholds[recall >= level].max(initial=0)
        else:
            highest = self._guess_for_recall(level)
        if (threshold := min(float(highest), most)) <= self._median_of_others:
            return Cut(threshold, "unmet")
        return Cut(threshold, None if measured else "unmeasured")

    def for_precision(self, level: float) -> Cut:
        """Where it can't be shown, each tag must have that probability by the model's account."""
        if not self._has_enough:
            return Cut(max(level, self.best_f1), "unmeasured")
        thresholds, precision, _ = self._sure
        if len(reached := thresholds[precision >= level]):
            return Cut(max(float(reached[0]), self.best_f1))
        return Cut(max(level, self.best_f1), "unmet")

    def _for_target(self, target: Target | None) -> tuple[float, str | None]:
        """The threshold, and what falls short of the target."""
        if self.withheld:
            return NEVER, f"{target} can't be met, since the word is withheld" if target else None
        threshold, said = self.best_f1, []
        if target and target.precision:
            threshold, shortfall = self.for_precision(target.precision)
            why = "was not reached on held-out photos" if shortfall == "unmet" else TOO_FEW
            said = [f"a precision of {target.precision:g} {why}"] if shortfall else []
        if target and target.recall:
            lower, shortfall = self.for_recall(target.recall, threshold)
            if target.precision and self._is_too_low(lower, threshold, target.precision):
                said = [f"{target} can't both be met, so the recall was kept"]
            why = "is met only by giving it to most photos" if shortfall == "unmet" else TOO_FEW
            said += [f"a recall of {target.recall:g} {why}"] if shortfall else []
            threshold = lower
        return threshold, "; ".join(said) or None

    def _is_too_low(self, threshold: float, chosen: float, precision: float) -> bool:
        """Whether lowering the `chosen` threshold to this one loses the precision."""
        if threshold == chosen or not self._has_enough:
            return False
        thresholds, sure, _ = self._sure
        return not (sure[thresholds <= threshold] >= precision).any()

    @cached_property
    def _has_enough(self) -> bool:
        return enough_answers(self.cells)

    @cached_property
    def _examples(self) -> np.ndarray:
        return self.held_out[self.cells.yes]

    @cached_property
    def _median_of_others(self) -> float:
        others = self.held_out[~self.cells.yes]
        return float(np.median(others)) if len(others) else -1

    @cached_property
    def _sure(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Rising thresholds, and the precision and recall that each gives on most new sets."""
        drawn = drawn_counts(self.held_out, self.cells, self.best_f1, self.omission)
        true, false = (counts[1:, ::-1].cumsum(axis=1)[:, ::-1] for counts in drawn)
        figures = [ratio(true, true + false), ratio(true, true[:, :1])]
        precision, recall = np.quantile(figures, self.risk, axis=1)
        thresholds = _shortened(expit(EDGES + logit(np.asarray(self.best_f1))))
        thresholds[FIRST_TAGGED] = self.best_f1
        thresholds[0] = 0  # the first bin holds all that is below it
        return thresholds, precision, recall

    def _guess_for_recall(self, level: float) -> float:
        """Low enough by the model's own probabilities, and for nearly every known example."""
        rising, examples = np.sort(self.held_out), self._examples
        missed = rising.cumsum(dtype=float)
        promised = rising[np.searchsorted(missed, (1 - level) * missed[-1])]
        seen = np.quantile(examples, (1 - level) / 2, method="lower") if len(examples) else 1
        return float(_shortened(min(promised, seen)))


def recall_levels(tradeoffs: Mapping[str, Tradeoff]) -> dict[str, RecallLevel]:
    """What `--recall` chooses from."""
    levels = {}
    for level in RECALLS:
        cuts = {
            word: Cut(NEVER) if tradeoff.withheld else tradeoff.for_recall(level, tradeoff.best_f1)
            for word, tradeoff in tradeoffs.items()
        }
        levels[f"{level:.2f}"] = RecallLevel(
            thresholds=[cut.threshold for cut in cuts.values()],
            unmeasured=[word for word, cut in cuts.items() if cut.shortfall == "unmeasured"],
            unmet=[word for word, cut in cuts.items() if cut.shortfall == "unmet"],
        )
    return levels


def _shortened(thresholds: Any) -> Any:
    """For the bundle's JSON. Rounding down keeps an example that lies on its threshold."""
    return np.floor(np.float64(thresholds) * 1e7) / 1e7
