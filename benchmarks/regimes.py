"""From complete labels to the labels that people really have. Everything here is seeded.

`truth` and the results are photos x words, holding 1, 0 or `UNKNOWN`.
"""

import numpy as np

from tagsmith.core.metrics import UNKNOWN


def one_keyword(truth: np.ndarray, seed: int) -> np.ndarray:
    """Each photo keeps one of its words."""
    keys = _keys(truth, seed)
    return as_keywords((keys == keys.max(axis=1, keepdims=True)) & (truth == 1))


def half_the_keywords(truth: np.ndarray, seed: int) -> np.ndarray:
    """Each photo keeps one of its words, and each other one at even odds."""
    return as_keywords((_keys(truth, seed + 100) > 0.5) | (one_keyword(truth, seed) == 1))


def some_cells(truth: np.ndarray, seed: int, share: float) -> np.ndarray:
    known = np.random.default_rng(seed).random(truth.shape) < share
    return np.where(known, truth, np.int8(UNKNOWN))


def few_examples(truth: np.ndarray, seed: int, count: int) -> np.ndarray:
    """`count` photos of each word."""
    keys = _keys(truth, seed)
    return as_keywords((keys >= np.sort(keys, axis=0)[-count]) & (truth == 1))


def as_keywords(listed: np.ndarray) -> np.ndarray:
    return np.where(listed == 1, np.int8(1), np.int8(UNKNOWN))


def _keys(truth: np.ndarray, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).random(truth.shape) * (truth == 1)
