"""Choosing the photos whose answers teach most."""

from collections.abc import Collection

import numpy as np

from tagsmith.fusion.live import LiveFusion
from tagsmith.fusion.regression import SPARSE_RIDGE

BOUNDARY = 0.45
CANDIDATES = 400
NEAR_DUPLICATE = 0.95
"""The cosine from which two photos would get the same answer. The second is asked last of all."""
CHECK_EVERY = 8
"""One question in so many is drawn by lot, so that estimates see more than the boundary."""
ENOUGH_FOUND = 3
MOST_REMEMBERED = 200
LEAST_WAIT = 0.15
"""A photo waits by its distance from the boundary, plus this, which gives variety a say."""


def questions(
    model: LiveFusion, word: int, count: int, skipped: Collection[int] = ()
) -> np.ndarray:
    """The rows most worth asking about, best first. Fewer than `count` if photos run out."""
    cells, groups, scores = model.evidence.cells[:, word], model.evidence.groups, model.scores(word)
    done = cells.known | np.isin(model.rows, list(skipped))
    random = np.random.default_rng([word, cells.known.sum()])
    free = random.permutation(np.flatnonzero(~np.isin(groups, groups[done])))
    if not len(free):  # only near-copies of known photos are left
        free = random.permutation(np.flatnonzero(~done))
    wait = np.abs(scores - BOUNDARY) + LEAST_WAIT
    if cells.yes.sum() < ENOUGH_FOUND:
        # A rare word's first examples are its best matches, wherever the boundary seems to be.
        # A bare name gets only a few, since a common word's would all be plain yeses.
        matches = count if cells.known.any() else count // 4 + 1
        best = free[np.argsort(-scores[free], kind="stable")[:matches]]
        best = best[scores[best] > 0]  # with nothing to go on, variety alone finds most
        wait[best] = LEAST_WAIT * np.arange(len(best)) / count
    by_doubt = free[np.argsort(wait[free], kind="stable")[: max(CANDIDATES, 4 * count)]]
    lots = np.sqrt(np.clip(scores[free], 0.02, 1)) / random.standard_exponential(len(free))
    by_lot = free[np.argsort(-lots)[:count]]
    asked = random.permutation(np.flatnonzero(cells.answered))[:MOST_REMEMBERED]
    return model.rows[_varied(model, by_doubt, by_lot, wait, count, asked)]


def _varied(
    model: LiveFusion,
    by_doubt: np.ndarray,
    by_lot: np.ndarray,
    wait: np.ndarray,
    count: int,
    asked: np.ndarray,
) -> np.ndarray:
    """Take photos in turn. Each makes those like it less urgent, as its answer will."""
    pool, groups = np.concatenate([by_doubt, by_lot]), model.evidence.groups
    kernel = model.regression.kernel
    covariance, to_asked = kernel.between(pool, pool), kernel.between(asked, pool)
    scale = np.sqrt(covariance.diagonal())
    likeness = covariance / scale / scale[:, None]
    among_asked = kernel.between(asked, asked) + SPARSE_RIDGE * np.eye(len(asked))
    covariance = covariance - to_asked.T @ np.linalg.solve(among_asked, to_asked)
    duplicate = np.exp(model.regression.choices.sharpness * (NEAR_DUPLICATE - 1))
    variance = covariance.diagonal().copy()
    free, fresh = np.ones((2, len(pool)), bool)
    explained = np.zeros((min(count, len(pool)), len(pool)))
    chosen: list[int] = []
    while len(chosen) < count and free.any():
        turn, allowed = len(chosen), free & fresh if (free & fresh).any() else free
        drawn = np.flatnonzero(allowed[len(by_doubt) :])
        if turn % CHECK_EVERY == CHECK_EVERY - 1 and len(drawn):
            best = len(by_doubt) + drawn[0]
        else:
            best = np.where(allowed, wait[pool] / np.sqrt(variance), np.inf).argmin()
        chosen.append(pool[best])
        free &= groups[pool] != groups[pool[best]]
        fresh &= likeness[best] < duplicate
        new = covariance[best] - explained[:turn, best] @ explained[:turn]
        explained[turn] = new / np.sqrt(variance[best] + SPARSE_RIDGE)
        variance -= explained[turn] ** 2
    return np.array(chosen, int)
