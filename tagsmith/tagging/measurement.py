"""A model's scores beside the truth, and the figures that follow."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from tagsmith.core import metrics
from tagsmith.core.bundle import Bundle
from tagsmith.core.intervals import NORMAL_QUANTILE, bootstrap_weights, interval
from tagsmith.tagging.decisions import Rule


@dataclass(frozen=True)
class Measurement:
    """`targets` and `scores` are photos x the bundle's words."""

    bundle: Bundle
    ids: list[str]
    targets: np.ndarray
    scores: np.ndarray
    thresholds: np.ndarray

    def where(self, rows: np.ndarray) -> Self:
        ids = [self.ids[row] for row in np.flatnonzero(rows)]
        return replace(self, ids=ids, targets=self.targets[rows], scores=self.scores[rows])

    @cached_property
    def tags(self) -> np.ndarray:
        return np.asarray(self.scores >= self.thresholds)

    @cached_property
    def draws(self) -> dict[str, np.ndarray]:
        if not self.ids:
            return {}
        weights = bootstrap_weights(len(self.ids))
        return metrics.figures(self.targets, self.scores, self.tags, weights)

    def summary(self) -> dict[str, float]:
        """A metrics file's `test`."""
        if not self.ids:
            return {}
        figures = metrics.summary(self.targets, self.scores, self.tags)
        if "0.90" in self.bundle.thresholds.precision:
            precision, recall = self.asking_for(precision=0.9)
            figures |= {"precision_at_target_90": precision, "recall_at_target_90": recall}
        return figures

    def intervals(self) -> dict[str, list[float]]:
        return {name: interval(draws) for name, draws in self.draws.items()}

    def asking_for(self, **level: Any) -> tuple[float, float]:
        """Precision and recall over all tags, when `tag` is given this precision or recall."""
        pooled = self._counts(self.scores >= Rule.of(self.bundle, **level).thresholds).pooled()
        return round(float(pooled.precision[0]), 5), round(float(pooled.recall[0]), 5)

    @cached_property
    def words(self) -> dict[str, dict[str, Any]]:
        """The figures of each word that occurs, the worst first."""
        counts = self._counts(self.tags)
        words: dict[str, dict[str, Any]] = {}
        for k, figures in metrics.by_word(self.targets, self.scores, self.tags).items():
            true, given, right = (int(c[0, k]) for c in (counts.true, counts.given, counts.right))
            cases = {"ap": true, "precision": given, "recall": true}
            words[self.bundle.vocabulary[k]] = figures | {
                "photos": true,
                "given": given,
                "right": right,
                "intervals": {name: _wilson(figures[name], n) for name, n in cases.items()},
            }
        return dict(sorted(words.items(), key=lambda item: (item[1]["f1"], -item[1]["photos"])))

    def target_verdicts(self) -> dict[str, str]:
        """For each word that occurs and has a target, whether these photos bear it out."""
        return {
            word: ", ".join(
                f"{kind} {level:g} {_verdict(self.words[word], kind, level)}"
                for kind, level in record.target
                if level
            )
            for word, record in self.bundle.words.items()
            if record.target and word in self.words
        }

    def _counts(self, tags: np.ndarray) -> metrics.Counts:
        return metrics.Counts.of(self.targets, tags, metrics.unit_weights(len(tags)))


def _verdict(figures: dict[str, Any], kind: str, level: float) -> str:
    if figures[kind] >= level:
        return "met"
    return "missed" if figures["intervals"][kind][1] < level else "missed, within noise"


def _wilson(share: float, cases: int) -> list[float]:
    """A 95% interval. A bootstrap's would have no width for a word that was found 3 times of 3."""
    if not cases:
        return [0.0, 1.0]
    z = NORMAL_QUANTILE
    middle, half = share * cases + z**2 / 2, z * (cases * share * (1 - share) + z**2 / 4) ** 0.5
    return [round(abs(end) / (cases + z**2), 4) for end in (middle - half, middle + half)]
