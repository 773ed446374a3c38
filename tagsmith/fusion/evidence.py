"""The way in which each word is learned, which follows from what is known of it."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np

from tagsmith.core.metrics import UNKNOWN, ratio
from tagsmith.learning.cells import FEW, Cells

PLENTY = 1000


@dataclass(frozen=True)
class Routes:
    """For each word, the one way in which it is learned. A word with none has nothing to go on."""

    labels: np.ndarray
    keywords: np.ndarray
    examples: np.ndarray
    name: np.ndarray

    @classmethod
    def of(cls, cells: Cells, named: np.ndarray, new: np.ndarray | bool = False) -> Self:
        """`new` marks the keywords that are only examples, since nobody had them in mind before."""
        ticks, listed = cells.fair & ~cells.answered, cells.listed.sum(axis=0)
        left_off = cells.left_off.sum(axis=0)
        labels = ticks.sum(axis=0) >= min(len(ticks) / 2, PLENTY)
        keywords = (listed >= FEW) | ((listed > 0) & (left_off > len(ticks) / 2))
        keywords &= ~(labels | new) & (left_off >= np.maximum(2 * FEW, listed / 4))
        keywords &= left_off > (ticks & cells.no).sum(axis=0)
        examples = (cells.yes & ~cells.corrected).any(axis=0) & (cells.fair.sum(axis=0) < FEW)
        examples = np.where(named, examples, cells.yes.any(axis=0)) & ~labels & ~keywords
        return cls(labels, keywords, examples, named & ~labels & ~keywords & ~examples)

    def __getitem__(self, words: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[words] for field in fields(self)))

    @property
    def sparse(self) -> np.ndarray:
        return self.examples | self.name


@dataclass(frozen=True)
class Evidence:
    cells: Cells
    groups: np.ndarray
    similarity: np.ndarray
    """The cosine of each photo with each name."""
    match: np.ndarray
    """How well each name describes each photo, in standard deviations."""
    named: np.ndarray
    """The words whose names are used."""
    routes: Routes

    def of_words(self, words: np.ndarray) -> Self:
        columns = {name: getattr(self, name)[:, words] for name in ("cells", "similarity", "match")}
        return replace(self, **columns, named=self.named[words], routes=self.routes[words])

    def hiding(self, rows: np.ndarray) -> Self:
        """As if nobody had looked at these photos, which `rows` marks."""
        cells, hidden = self.cells, rows[:, None]
        Y = np.where(hidden, np.int8(UNKNOWN), cells.Y)
        return replace(self, cells=replace(cells, Y=Y, keyworded=cells.keyworded & ~hidden))

    @cached_property
    def sampled(self) -> np.ndarray:
        """The cells of sparse words that are regressed on, to mend what was guessed."""
        fair = self.cells.fair
        return fair & self.routes.sparse & (fair.sum(axis=0) >= FEW)


def lead(match: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """How well each word's examples match its name."""
    return ratio((match * examples).sum(axis=0), examples.sum(axis=0))
