"""What label names say about images, through a backbone that embeds both."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tagsmith.core.metrics import ratio
from tagsmith.fusion.step import name_match
from tagsmith.learning.steps.step import unit_rows

ENOUGH_TO_JUDGE = 8
LEAST_MATCH = 0.3


@dataclass(frozen=True)
class NameMatcher:
    columns: np.ndarray
    names: np.ndarray
    offsets: np.ndarray

    @classmethod
    def fit(cls, X: np.ndarray, names: np.ndarray | None, start: int, labels: int) -> Self:
        """`names` is labels x width, in the space of X's columns from `start`."""
        if names is None:
            zeros = np.zeros(labels, np.float32)
            return cls(np.zeros(1, np.int64), zeros[None], zeros)
        columns = np.arange(start, start + names.shape[1])
        similarity = unit_rows(X[:, columns]) @ names.T
        # A few images give a poor spread for one name, so it leans on that of all names.
        variance = similarity.var(axis=0)
        spread = np.sqrt((len(X) * variance + 50 * variance.mean()) / (len(X) + 50)) + 1e-6
        # Some images match every name a little better, which says nothing about any one name.
        relative = np.eye(labels) - 1 / (labels + 5)
        scaled, offsets = names.T / spread, -similarity.mean(axis=0) / spread
        return cls(
            columns, (scaled @ relative).astype(np.float32), (offsets @ relative).astype(np.float32)
        )

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(name_match(X, self.columns, self.names, self.offsets))


def meaningful(match: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """For each label, whether its name is worth using. A code such as `c17` isn't."""
    counts = (Y == 1).sum(axis=0)
    on_true = ratio((match * (Y == 1)).sum(axis=0), counts)
    # Standardising keeps a common label's matches small, so they are judged against the rest.
    lead = on_true / np.maximum(1 - counts / len(Y), 0.05)
    judged, seen = counts >= ENOUGH_TO_JUDGE, counts > 0
    most_do = not seen.any() or np.median(lead[seen]) > 2 * LEAST_MATCH
    return np.where(judged, lead > (LEAST_MATCH if most_do else 1.5), most_do | ~seen)
