"""Kernel ridge regression of each word on its own known cells, with exact held-out predictions."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tagsmith.fusion.kernels import Kernel
from tagsmith.fusion.smoothers import (
    ROWS_AT_ONCE,
    OverLandmarks,
    OverPhotos,
    Smoother,
    With,
    Without,
)

LARGEST_BLOCK = 4000
"""A larger group is held out by fitting again, which takes less memory."""
FEW_CHANGES = 0.25
"""Up to this share of photos, amending a solved regression is quicker than solving another."""


class Solver:
    """Finds the cheapest smoother for some photos, and keeps the last large one to start from."""

    def __init__(self, kernel: Kernel, ridge: float) -> None:
        self.kernel, self.ridge = kernel, ridge
        self._whole: OverPhotos | OverLandmarks | None = None

    def smoother(self, known: np.ndarray, labelled: np.ndarray) -> Smoother:
        """`labelled` marks the photos that any word knows, which the next words may share."""
        few = FEW_CHANGES * min(known.sum(), self.kernel.matrix.shape[1])
        whole = self._whole
        if whole and known[whole.known].all() and 0 < known.sum() - whole.known.sum() <= few:
            return With(whole, known, self.kernel)
        if labelled.sum() - known.sum() > few:
            return self._solved(known)
        if not whole or not np.array_equal(whole.known, labelled):
            whole = self._whole = self._solved(labelled)
        return whole if known.sum() == labelled.sum() else Without(whole, known)

    def _solved(self, known: np.ndarray) -> OverPhotos | OverLandmarks:
        form = OverPhotos if known.sum() <= self.kernel.matrix.shape[1] else OverLandmarks
        return form(self.kernel, known, self.ridge)


class KernelRidge:
    """`known` and targets are photos x words. The targets of other cells have no effect."""

    def __init__(self, solver: Solver, known: np.ndarray) -> None:
        self.solver, self.kernel, self.known = solver, solver.kernel, known

    def fit(self, targets: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The kernel's weights, and each photo's predictions from a fit without its whole group."""
        weights = np.zeros((self.kernel.matrix.shape[1], targets.shape[1]), np.float32)
        if not self.known.any():
            return weights, np.zeros(targets.shape, np.float32)
        batches, hats = list(_groups_by_size(groups)), []
        for words, smoother in self._smoothers():
            weights[:, words] = smoother.weights(targets[:, words])
            hats.append((words, list(_own_parts(smoother, batches))))
        scores = self.kernel.matrix @ weights

        # held out = (I - hat)^-1 (fitted - hat @ targets), with the group's own block of the hat.
        for words, parts in hats:
            for members, hat in parts:
                cells = members[:, :, None], words
                others = scores[cells] - hat @ targets[cells]
                rest = np.eye(members.shape[1], dtype=np.float32) - hat
                scores[cells] = others / rest if len(rest.T) == 1 else np.linalg.solve(rest, others)
        for [rows] in (members for members in batches if members.shape[1] > LARGEST_BLOCK):
            known = self.known.copy()
            known[rows] = False
            without = KernelRidge(Solver(self.kernel, self.solver.ridge), known)
            scores[rows] = without.fit(targets, np.arange(len(groups)))[1][rows]
        return weights, scores

    def _smoothers(self) -> Iterator[tuple[np.ndarray, Smoother]]:
        """One for each set of words that are known on the same photos."""
        alike, labelled = defaultdict(list), np.asarray(self.known.any(axis=1))
        for word in np.flatnonzero(self.known.any(axis=0)):
            alike[self.known[:, word].tobytes()].append(word)
        for words in alike.values():
            yield np.array(words), self.solver.smoother(self.known[:, words[0]], labelled)


def _groups_by_size(groups: np.ndarray) -> Iterator[np.ndarray]:
    """Batches of groups of one size, as groups x size rows."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.argsort(group_of, kind="stable")
    for size in np.unique(sizes).tolist():
        members = order[sizes[group_of[order]] == size].reshape(-1, size)
        step = len(members) if size == 1 else max(ROWS_AT_ONCE // size, 1)
        yield from np.split(members, range(step, len(members), step))


def _own_parts(
    smoother: Smoother, batches: list[np.ndarray]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The groups that have a known photo, and what their targets add to their own predictions."""
    for batch in batches:
        members = batch[smoother.known[batch].any(axis=1)]
        if members.shape[1] == 1:
            yield members, smoother.leverage[members][:, :, None]
        elif len(members) and members.shape[1] <= LARGEST_BLOCK:
            yield members, smoother.blocks(members) * smoother.known[members][:, None, :]
