"""What label names say about images, through a backbone that embeds both."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagsmith.core.metrics import mean_average_precision
from tagsmith.fusion.evidence import lead
from tagsmith.fusion.step import name_match
from tagsmith.learning.cells import FEW, Cells
from tagsmith.learning.steps.step import unit_rows

ROWS_AT_ONCE = 1000
LEAST_AP = 0.5
LEAST_MATCH = 0.3


@dataclass(frozen=True)
class NameMatcher:
    columns: np.ndarray
    names: np.ndarray
    offsets: np.ndarray

    @classmethod
    def fit(cls, similarity: np.ndarray, names: np.ndarray | None, start: int) -> Self:
        """`names` is labels x width, in the space of the columns from `start`."""
        images, labels = similarity.shape
        if names is None:
            zeros = np.zeros(labels, np.float32)
            return cls(np.zeros(1, np.int64), zeros[None], zeros)
        columns = np.arange(start, start + names.shape[1])
        # A few images give a poor spread for one name, so it leans on that of all names.
        variance = similarity.var(axis=0)
        spread = np.sqrt((images * variance + 50 * variance.mean()) / (images + 50)) + 1e-6
        # Some images match every name a little better, which says nothing about any one name.
        relative = np.eye(labels) - 1 / (labels + 5)
        scaled, offsets = names.T / spread, -similarity.mean(axis=0) / spread
        return cls(
            columns, (scaled @ relative).astype(np.float32), (offsets @ relative).astype(np.float32)
        )

    def __call__(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        parts = np.array_split(rows, len(rows) // ROWS_AT_ONCE + 1)
        return np.vstack([name_match(X[p], self.columns, self.names, self.offsets) for p in parts])


def similarities(X: np.ndarray, names: np.ndarray | None, start: int, labels: int) -> np.ndarray:
    """The cosine of each image with each name."""
    if names is None:
        return np.zeros((len(X), labels), np.float32)
    parts = np.array_split(X[:, start : start + names.shape[1]], len(X) // ROWS_AT_ONCE + 1)
    return np.vstack([unit_rows(part) @ names.T for part in parts], dtype=np.float32)


def meaningful(match: np.ndarray, cells: Cells) -> np.ndarray:
    """For each label, whether its name is worth using. A code such as `c17` isn't."""
    # A correction is a photo that the name missed, so it would count against any name.
    examples = cells.yes & ~cells.corrected
    counts = examples.sum(axis=0)
    # Standardising keeps a common label's matches small, so they are judged against the rest.
    leads = lead(match, examples) / np.maximum(1 - counts / len(match), 0.05)
    judged, seen = counts >= FEW, counts > 0
    most_do = not seen.any() or np.median(leads[seen]) > 2 * LEAST_MATCH
    fits = np.where(judged, leads > (LEAST_MATCH if most_do else 1.5), most_do | ~seen)
    return fits & ~_refuted(match, cells)


def _refuted(match: np.ndarray, cells: Cells) -> np.ndarray:
    """Questions follow the name, so even a code's examples match it. But then so do many a no."""
    asked = cells.answered & cells.fair
    refuted = asked.sum(axis=0) >= 2 * FEW
    for word in np.flatnonzero(refuted):
        rows = np.flatnonzero(asked[:, word] & (match[:, word] > 1))
        if len(rows) < 2 * FEW:
            refuted[word] = False
            continue
        best = rows[np.argsort(-match[rows, word])[: 2 * FEW]]
        ap = mean_average_precision(cells.Y[best, word, None], match[best, word, None])
        refuted[word] = ap < LEAST_AP and cells.yes[best, word].mean() < 0.25
    return refuted
