"""What is known of each photo and word, and how it came to be known.

A cell is *fair* if its being known doesn't depend on what it says: a tick in a table, or the answer
to a question. Keywords, examples and corrections aren't fair. Learning from those alone would teach
that everything is a dog, or that the model is always wrong.
"""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN

FEW = 8
"""Fewer cells than this show nothing about a word."""


@dataclass(frozen=True)
class Cells:
    """All are photos x words."""

    Y: np.ndarray
    keyworded: np.ndarray
    """Where someone chose keywords for the photo, and could have given this word."""
    answered: np.ndarray
    corrected: np.ndarray
    """The answers that were given because a tag was wrong or missing, not to a question."""

    @classmethod
    def of(cls, Y: np.ndarray, **marks: np.ndarray | bool) -> Self:
        """`marks` are the other fields, or what broadcasts to them."""
        marks = {"keyworded": False, "answered": False, "corrected": False} | marks
        return cls(Y, **{name: np.broadcast_to(mark, Y.shape) for name, mark in marks.items()})

    @classmethod
    def of_photos(cls, photos: Manifest) -> Self:
        keyworded = np.outer(photos.keyworded, ~np.isin(photos.vocabulary, photos.open_words))
        return cls(photos.targets(), keyworded, *map(photos.marked, ("answered", "corrected")))

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))

    def answer(self, row: int, word: int, applies: bool | None, correction: bool) -> None:
        """In place. None makes the cell unknown."""
        self.Y[row, word] = UNKNOWN if applies is None else applies
        self.answered[row, word] = applies is not None
        self.corrected[row, word] = applies is not None and correction
        vars(self).pop("fair", None)

    @property
    def yes(self) -> np.ndarray:
        return self.Y == 1

    @property
    def no(self) -> np.ndarray:
        return self.Y == 0

    @property
    def known(self) -> np.ndarray:
        return self.Y != UNKNOWN

    @property
    def listed(self) -> np.ndarray:
        return self.yes & self.keyworded & ~self.answered

    @property
    def left_off(self) -> np.ndarray:
        return self.keyworded & ~self.known

    @cached_property
    def fair(self) -> np.ndarray:
        cells = self.known & ~self.corrected & (self.answered | ~self.keyworded)
        # No photo is known to lack a word that nobody has used yet.
        cells &= self.answered | self.yes.any(axis=0)
        # Nothing but yes is a set of examples, unless it covers every photo.
        return cells & ((cells & self.no).any(axis=0) | (cells & ~self.answered).all(axis=0))
