"""From embeddings to kernels: each view is centred, scaled to length 1 and given its share."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from tagsmith.fusion.kernels import ExactKernel, Kernel, LandmarkKernel
from tagsmith.fusion.search import Choices

ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Views:
    widths: list[list[int]]
    mean: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, widths: list[list[int]] | None) -> Self:
        return cls(widths or [[X.shape[1]]], X.mean(axis=0))

    @property
    def membership(self) -> np.ndarray:
        """features x views, with a 1 where a feature belongs to a view."""
        widths = np.concatenate(self.widths)
        return np.repeat(np.eye(len(widths), dtype=np.float32), widths, axis=0)

    def blended(self, X: np.ndarray, rows: np.ndarray, shares: np.ndarray) -> np.ndarray:
        """`step.blend_views` of some rows, in place on one copy."""
        result = X[rows]
        result -= self.mean
        for view, share in zip(self._split(result), shares, strict=True):
            view *= np.sqrt(share / (np.vecdot(view, view) + 1e-12))[:, None]
        return result

    def cosines(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """views x rows x rows, from which a kernel of any choices is quickly made."""
        units = self._split(self.blended(X, rows, np.ones(sum(map(len, self.widths)), np.float32)))
        cosines = np.empty((len(units), len(rows), len(rows)), np.float32)
        for view, result in zip(units, cosines, strict=True):
            np.matmul(view, view.T, out=result)
        return cosines

    def kernel(
        self, X: np.ndarray, rows: np.ndarray, landmarks: np.ndarray, choices: Choices
    ) -> tuple[Kernel, np.ndarray]:
        """The kernel among `rows`, and the blended `rows[landmarks]`."""
        shares = choices.shares(self.widths)
        points = self.blended(X, rows[landmarks], shares)
        if len(landmarks) == len(rows):
            return ExactKernel(sharpened(points @ points.T, choices.sharpness)), points
        likeness = np.empty((len(rows), len(landmarks)), np.float32)
        for start in range(0, len(rows), ROWS_AT_ONCE):
            part = slice(start, start + ROWS_AT_ONCE)
            np.matmul(self.blended(X, rows[part], shares), points.T, out=likeness[part])
        return LandmarkKernel(sharpened(likeness, choices.sharpness), landmarks), points

    def _split(self, X: np.ndarray) -> list[np.ndarray]:
        ends = np.cumsum([0, *np.concatenate(self.widths)])
        return [X[:, start:end] for start, end in pairwise(ends)]


def sharpened(cosines: np.ndarray, sharpness: float) -> np.ndarray:
    """`step.kernel`, in place."""
    cosines -= 1
    cosines *= sharpness
    return np.exp(cosines, out=cosines)
