"""Finding photos by a word, by a description and by likeness. Each gives rows, the best first."""

import numpy as np

from tagsmith.app.snapshot import Snapshot
from tagsmith.learning.steps.step import unit_rows

SHORTLIST, FITTED_ON = 96, 2000


def by_description(now: Snapshot, description: str, count: int) -> np.ndarray:
    return _highest(now.likeness(now.meaning_of([description])[0]), count)


def by_likeness(now: Snapshot, row: int, count: int, among: np.ndarray | None = None) -> np.ndarray:
    [summary] = now.summaries(np.array([row]))
    rows = np.arange(len(now.photos)) if among is None else among
    likeness = now.likeness(summary) if among is None else now.summaries(among) @ summary
    return rows[_highest(likeness, count)]


def by_word(now: Snapshot, word: int, count: int) -> np.ndarray:
    """Scoring a large archive takes too long, so a linear copy of the model makes a shortlist."""
    p, cells = np.zeros(len(now.photos)), now.cells[:, word]
    p[now.sample] = now.in_sample(word)
    if len(others := np.setdiff1d(np.flatnonzero(~cells.known), now.sample)):
        rough = now.likeness(_linear_copy(now, p))[others]
        shortlist = others[_highest(rough, max(count, SHORTLIST))]
        p[shortlist] = now.guesses(shortlist, [word])[:, 0]
    p[cells.known] = cells.yes[cells.known]
    return _highest(p, min(count, int(np.sum(p > 0))))


def _linear_copy(now: Snapshot, p: np.ndarray) -> np.ndarray:
    likeliest = now.sample[_highest(p[now.sample], FITTED_ON // 4)]
    rows = np.union1d(likeliest, now.sample[:: len(now.sample) // FITTED_ON + 1])
    X = now.summaries(rows)
    X = unit_rows(X - X.mean(axis=0))
    return np.linalg.solve(
        X.T @ X + np.eye(X.shape[1], dtype=X.dtype), X.T @ p[rows].astype(X.dtype)
    )


def _highest(values: np.ndarray, count: int) -> np.ndarray:
    return np.argsort(-values, kind="stable")[:count]
