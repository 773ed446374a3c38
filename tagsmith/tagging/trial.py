"""What came of trying a model on labelled photos, and all that makes its figures doubtful."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tagsmith.core.errors import listing
from tagsmith.core.metrics import mean_average_precision
from tagsmith.labels.annotations import Annotations
from tagsmith.tagging.decisions import quoted
from tagsmith.tagging.measurement import Measurement


@dataclass(frozen=True)
class Trial:
    measured: Measurement
    truth: Annotations
    skipped: dict[str, str]
    """The photos that could not be read, each with the reason."""
    trained_on: np.ndarray
    """Which of the measured photos the model learned from."""
    only_in_labels: list[str]
    cautions: list[str]
    """Those of the rule that chose the tags."""

    @property
    def only_in_model(self) -> list[str]:
        return [word for word in self.measured.bundle.vocabulary if word not in self.measured.words]

    def as_json(self) -> dict[str, Any]:
        return self.measured.summary() | {
            "photos": len(self.measured.ids),
            "unknown_counted_as_no": self.truth.are_keywords,
            "intervals": self.measured.intervals(),
            "words": self.measured.words,
            "targets": self.measured.target_verdicts(),
            "skipped": list(self.skipped),
            "trained_on": self.measured.where(self.trained_on).ids,
            "only_in_model": self.only_in_model,
            "only_in_labels": self.only_in_labels,
            "warnings": self.warnings(),
        }

    def warnings(self) -> list[str]:
        return [*self._of_training(), *self._of_words(), *self._of_photos(), *self.cautions]

    def _of_training(self) -> Iterator[str]:
        bundle = self.measured.bundle
        if bundle.measured and bundle.trained_on is None:
            yield "an earlier tagsmith made the model, so it can't tell which photos it trained on"
        if not (seen := [Path(path).name for path in self.measured.where(self.trained_on).ids]):
            return
        others = self.measured.where(~self.trained_on)
        warning = (
            f"the model trained on {len(seen):,} of these {len(self.measured.ids):,} photos "
            f"({listing(seen, 3)}), which flatters it"
        )
        if others.ids:
            fair = 100 * mean_average_precision(others.targets, others.scores)
            warning += f". On the others its mAP is {fair:.1f}; --unseen measures those alone"
        yield warning

    def _of_words(self) -> Iterator[str]:
        if words := self.only_in_labels:
            yield f"the model lacks these words, so they are left out: {quoted(words)}"
        if words := self.only_in_model:
            absent = np.isin(self.measured.bundle.vocabulary, words)
            wrong = np.sum((self.measured.tags & (self.measured.targets == 0))[:, absent])
            yield (
                f"the labels lack these words of the model's: {quoted(words)}"
                + (f". Its {wrong:,} tags with them count as wrong" if wrong else "")
            )
        if withheld := [w for w in self.measured.bundle.withheld if w in self.measured.words]:
            yield f"these words are withheld, and never given: {quoted(withheld)}"
        if self.truth.are_keywords:
            yield "a word left off a photo counts as no, so a right tag may count as wrong"

    def _of_photos(self) -> Iterator[str]:
        if problems := self.truth.problems:
            yield f"`tagsmith inspect` finds problems in the labels: {listing(problems, 3)}"
        if self.skipped:
            reasons = (f"{Path(name).name} ({reason})" for name, reason in self.skipped.items())
            yield f"skipped {listing(reasons, 3)}"
