"""Which photos fusion learns from, and which of those are its landmarks."""

import numpy as np

from tagsmith.learning.cells import Cells

BEST_MATCHES = 10


def learning_rows(
    cells: Cells, groups: np.ndarray, similarity: np.ndarray | None, landmarks: int
) -> np.ndarray:
    """Every photo that anyone has looked at, with its copies, and a sample of the others."""
    seen = np.isin(groups, groups[(cells.known | cells.keyworded).any(axis=1)])
    count = max(landmarks, int(seen.sum()) + landmarks // 2)
    if count >= len(groups):
        return np.arange(len(groups))
    keys = np.random.default_rng(0).random(len(groups))
    if similarity is not None:  # or a rare word might have no photo in the sample
        best = min(BEST_MATCHES, landmarks // 4 // similarity.shape[1])
        for column in similarity.T:
            keys[np.argpartition(-column, best)[:best]] = -1
    keys[seen] = -2
    return np.sort(np.argsort(keys, kind="stable")[:count])


def landmark_rows(Y: np.ndarray, count: int) -> np.ndarray:
    """A random sample that favours rare labels, which would otherwise have no landmark near."""
    true = Y == 1
    rarity = true @ (1 / true.sum(axis=0, dtype=np.float32).clip(min=1)) + 1 / len(Y)
    keys = np.random.default_rng(0).standard_exponential(len(Y)) / rarity
    return np.sort(np.argsort(keys)[:count])
