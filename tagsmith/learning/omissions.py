"""How sparing people were with their keywords."""

import numpy as np

from tagsmith.learning.cells import Cells


def omission_rate(scores: np.ndarray, cells: Cells) -> float:
    """How often a word that is surely there is left off, when the photo has another keyword."""
    listed = cells.listed
    if not listed.any():
        return 1.0
    beside = (listed | cells.left_off) & (listed.sum(axis=1, keepdims=True) > listed)
    sure = beside & (scores >= np.quantile(scores[listed], 0.75))
    return float(((sure & ~listed).sum() + 1) / (sure.sum() + 1))


def given_keywords(held_out: np.ndarray, cells: Cells) -> np.ndarray:
    """Each word's probability once a photo's keywords are seen.

    Being left off speaks against a word as far as people were thorough.
    """
    omitted = held_out * omission_rate(held_out, cells)
    unknown = np.where(cells.left_off, omitted / (omitted + 1 - held_out), held_out)
    return np.where(cells.known, cells.yes, unknown).astype(np.float32)
