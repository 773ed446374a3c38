"""Kernel ridge regression of each word on its own known cells, with exact held-out predictions."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tagsmith.fusion.kernels import Kernel
from tagsmith.fusion.smoothers import ROWS_AT_ONCE, OverLandmarks, OverPhotos, Smoother, Without

LARGEST_BLOCK = 4000
"""A larger group is held out by fitting again, which takes less memory."""
FEW_UNKNOWN = 0.25


class KernelRidge:
    """`known` and all targets are photos x words. Targets of other cells have no effect."""

    def __init__(self, kernel: Kernel, known: np.ndarray, ridge: float) -> None:
        self.kernel, self.known, self.ridge = kernel, known, ridge
        self._labelled = np.asarray(known.any(axis=1))
        self._whole: OverPhotos | OverLandmarks | None = None

    def weights(self, targets: np.ndarray) -> np.ndarray:
        """Predictions are `kernel.matrix @ weights`."""
        weights = np.zeros((self.kernel.matrix.shape[1], targets.shape[1]), np.float32)
        for words, smoother in self._smoothers():
            weights[:, words] = smoother.weights(targets[:, words])
        return weights

    def held_out(self, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Each photo's predictions from a fit without its whole group."""
        batches = list(_groups_by_size(groups))
        weights = np.zeros((self.kernel.matrix.shape[1], targets.shape[1]), np.float32)
        hats = []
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
            refitted = KernelRidge(self.kernel, known, self.ridge).weights(targets)
            scores[rows] = (self.kernel.matrix @ refitted)[rows]
        return scores

    def _smoothers(self) -> Iterator[tuple[np.ndarray, Smoother]]:
        """One for each set of words that are known on the same photos."""
        alike = defaultdict(list)
        for word in np.flatnonzero(self.known.any(axis=0)):
            alike[self.known[:, word].tobytes()].append(word)
        for words in alike.values():
            yield np.array(words), self._smoother(self.known[:, words[0]])

    def _smoother(self, known: np.ndarray) -> Smoother:
        unknown = self._labelled.sum() - known.sum()
        if unknown > FEW_UNKNOWN * min(known.sum(), self.kernel.matrix.shape[1]):
            return self._solved(known)
        self._whole = self._whole or self._solved(self._labelled)
        return Without(self._whole, known) if unknown else self._whole

    def _solved(self, known: np.ndarray) -> OverPhotos | OverLandmarks:
        form = OverPhotos if known.sum() <= self.kernel.matrix.shape[1] else OverLandmarks
        return form(self.kernel, known, self.ridge)


def _groups_by_size(groups: np.ndarray) -> Iterator[np.ndarray]:
    """Batches of groups of one size, as groups x size rows."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.argsort(group_of, kind="stable")
    for size in np.unique(sizes):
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
