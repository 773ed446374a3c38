"""Completing keywords: how likely each word that was left off a photo is to apply after all."""

import numpy as np

from tagsmith.learning.cells import Cells
from tagsmith.learning.method import Method
from tagsmith.learning.omissions import given_keywords
from tagsmith.papers.densenet_crf.crf import ConceptCRF

SUGGESTED_FROM = 0.75
LEAST_PHOTOS = 200
SURE = 0.999


def completions(held_out: np.ndarray, cells: Cells, context: Method | None = None) -> np.ndarray:
    """Photos x words, and 0 but where a word was left off.

    `context` weighs a photo's known words as evidence for the others. By default it is the CRF,
    which does best in benchmarks/completion.py.
    """
    p, rows = given_keywords(held_out, cells), cells.keyworded.any(axis=1)
    if rows.sum() >= LEAST_PHOTOS:
        # Nobody has the complete labels, so it learns from a draw of what they may be.
        drawn = np.random.default_rng(0).random(p[rows].shape, np.float32) < p[rows]
        context = ConceptCRF(pair_penalty=10) if context is None else context
        context.fit(held_out[rows], drawn.astype(np.int8))
        p[rows] = context.predict_proba(np.where(cells.known, p.clip(1 - SURE, SURE), p)[rows])
    return p * cells.left_off
