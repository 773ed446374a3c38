"""Completing keywords: how likely each word that was left off a photo is to apply after all."""

import numpy as np

from tagsmith.learning.cells import Cells

SUGGESTED_FROM = 2 / 3


def completions(held_out: np.ndarray, cells: Cells) -> np.ndarray:
    """Photos x words, and 0 but where a word was left off.

    Being left off speaks against a word as far as people were thorough. The photo's other words
    add too little to use: benchmarks/completion.py measures the papers' three ways.
    """
    omitted = held_out * omission_rate(held_out, cells)
    return np.where(cells.left_off, omitted / (omitted + 1 - held_out), 0)


def omission_rate(scores: np.ndarray, cells: Cells) -> float:
    """How often a word that is surely there is left off, when the photo has another keyword."""
    listed = cells.listed
    if not listed.any():
        return 1.0
    beside = (listed | cells.left_off) & (listed.sum(axis=1, keepdims=True) > listed)
    sure = beside & (scores >= np.quantile(scores[listed], 0.75))
    return float(((sure & ~listed).sum() + 1) / (sure.sum() + 1))
