"""Exact inference in the CRF over each image's best concepts (Nemade and Sonavane, eq. 5-11)."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from tagsmith.learning.steps.step import Array, Step, logit

CONCEPTS = 10


@cache
def state_table(concepts: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The terms of the potential, and which of them each of the 2^n states switches on.

    Term k joins concepts `first[k]` and `second[k]`. The first n join a concept with itself.
    """
    pairs = np.triu_indices(concepts, k=1)
    first, second = (np.concatenate([np.arange(concepts), side]) for side in pairs)
    states = (np.arange(2**concepts)[:, None] >> np.arange(concepts)) & 1
    return first, second, (states[:, first] * states[:, second]).astype(np.float32)


def best_concepts(p: Array) -> Array:
    xp = p.__array_namespace__()
    return xp.argsort(-p, axis=1, stable=False)[:, : min(CONCEPTS, p.shape[1])]


def unnormalised(potentials: Array, table: Array) -> tuple[Array, Array]:
    """exp(psi - peak) for every state (eq. 5), and the peak."""
    xp = potentials.__array_namespace__()
    psi = potentials @ table.T
    peak = xp.max(psi, axis=1, keepdims=True)
    # The floor keeps the result out of the subnormal range, where arithmetic is many times slower.
    return xp.exp(xp.maximum(psi - peak, -70.0)), peak


@dataclass(frozen=True)
class Refinement(Step):
    a1: Array
    pairs: Array
    """labels x labels: the potential of two concepts being on. The diagonal is one's own bias."""

    def __call__(self, p: Array) -> Array:
        xp = p.__array_namespace__()
        labels = self.pairs.shape[0]
        top = best_concepts(p)
        concepts = min(CONCEPTS, labels)
        first, second, table = map(xp.asarray, state_table(concepts))
        cells = xp.take(top, first, axis=1) * labels + xp.take(top, second, axis=1)
        pairwise = xp.take(xp.reshape(self.pairs, (-1,)), xp.reshape(cells, (-1,)))
        pairwise = xp.reshape(pairwise, (-1, first.shape[0]))
        unary = self.a1 * logit(xp.take_along_axis(p, top, axis=1))  # eq. 8 less eq. 9
        potentials = xp.concat([pairwise[:, :concepts] + unary, pairwise[:, concepts:]], axis=1)
        weight, _ = unnormalised(potentials, table)
        marginals = weight @ table[:, :concepts] / xp.sum(weight, axis=1, keepdims=True)
        columns = xp.arange(labels)
        for rank in range(concepts):
            p = xp.where(top[:, rank, None] == columns, marginals[:, rank, None], p)
        return xp.clip(p, 0.0, 1.0)
