"""Four ways to solve one ridge regression on some of the photos. They give the same answer.

Predictions are `hat @ targets`, where the hat matrix has a column for each known photo. Holding
photos out needs only its diagonal, `leverage`, and its `blocks` among the members of each group
(groups x size x size, for `members` of groups x size). Both are read only at known columns.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import cho_solve
from scipy.linalg.lapack import spotri

from tagsmith.fusion.kernels import Kernel, divide, root

ROWS_AT_ONCE = 2000


class OverPhotos:
    """Solves for an amount of each known photo, so it suits few of them."""

    def __init__(self, kernel: Kernel, known: np.ndarray, ridge: float) -> None:
        self.kernel, self.known, self.ridge = kernel, known, ridge
        self.rows, self.place = np.flatnonzero(known), np.cumsum(known) - 1
        self.inverse = _inverse(kernel.between(self.rows, self.rows), ridge)
        self.leverage = np.zeros(len(known), np.float32)
        self.leverage[known] = 1 - ridge * self.inverse.diagonal()

    def weights(self, targets: np.ndarray) -> np.ndarray:
        return self.kernel.weights(self.rows, self.inverse @ targets[self.rows])

    def blocks(self, members: np.ndarray) -> np.ndarray:
        likeness = self.kernel.between(members.ravel(), self.rows).reshape(*members.shape, -1)
        return likeness @ self.inverse[self.place[members]].mT

    def columns(self, rows: np.ndarray) -> np.ndarray:
        inverse = self.inverse[self.place[rows]].T
        columns = np.empty((len(self.known), len(rows)), np.float32)
        columns[self.known], columns[~self.known] = -self.ridge * inverse, self._others @ inverse
        columns[rows, np.arange(len(rows))] += 1
        return columns

    def lifts(self, rows: np.ndarray) -> np.ndarray:
        """The weights whose functions are the posterior covariances with `rows`, over the ridge."""
        own = self.kernel.weights(rows, np.eye(len(rows), dtype=np.float32))
        explained = self.inverse @ self.kernel.between(rows, self.rows).T
        return (own - self.kernel.weights(self.rows, explained)) / self.ridge

    @cached_property
    def _others(self) -> np.ndarray:
        return self.kernel.between(np.flatnonzero(~self.known), self.rows)


class OverLandmarks:
    """Solves for a weight of each landmark, so it suits more known photos than landmarks."""

    def __init__(self, kernel: Kernel, known: np.ndarray, ridge: float) -> None:
        self.features, self.known = kernel.matrix, known
        parts = np.array_split(np.flatnonzero(known), known.sum() // ROWS_AT_ONCE + 1)
        normal = np.zeros((self.features.shape[1],) * 2, np.float32)
        for rows in parts:
            features = self.features[rows]
            normal += features.T @ features
        self.root = root(normal, ridge)
        self.leverage = np.zeros(len(known), np.float32)
        for rows in parts:
            basis = divide(self.features[rows], self.root)
            self.leverage[rows] = np.vecdot(basis, basis)

    def weights(self, targets: np.ndarray) -> np.ndarray:
        return self._solve(self.features.T @ (targets * self.known[:, None]))

    def blocks(self, members: np.ndarray) -> np.ndarray:
        basis = divide(self.features[members.ravel()], self.root).reshape(*members.shape, -1)
        return basis @ basis.mT

    def columns(self, rows: np.ndarray) -> np.ndarray:
        return self.features @ self.lifts(rows)

    def lifts(self, rows: np.ndarray) -> np.ndarray:
        return self._solve(self.features[rows].T)

    def _solve(self, right: np.ndarray) -> np.ndarray:
        return cho_solve((self.root, True), right, check_finite=False)


class Without:
    """Takes a few photos out of a regression that is already solved (Woodbury's identity)."""

    def __init__(self, whole: OverPhotos | OverLandmarks, known: np.ndarray) -> None:
        self.whole, self.known = whole, known
        self.dropped = np.flatnonzero(whole.known & ~known)
        self.columns = whole.columns(self.dropped)
        self.pull = self.columns @ _inverse(-self.columns[self.dropped], 1)
        self.leverage = whole.leverage + np.vecdot(self.columns, self.pull)

    def weights(self, targets: np.ndarray) -> np.ndarray:
        # A target that equals its own prediction pulls on nothing.
        filled = targets * self.known[:, None]
        filled[self.dropped] = self.pull.T @ filled
        return self.whole.weights(filled)

    def blocks(self, members: np.ndarray) -> np.ndarray:
        return self.whole.blocks(members) + self.pull[members] @ self.columns[members].mT


class With:
    """Adds a few photos to a regression that is already solved."""

    def __init__(
        self, whole: OverPhotos | OverLandmarks, known: np.ndarray, kernel: Kernel
    ) -> None:
        self.whole, self.known = whole, known
        self.added = np.flatnonzero(known & ~whole.known)
        self.lifts = whole.lifts(self.added)
        columns = kernel.matrix @ self.lifts
        self.inverse = _inverse(columns[self.added], 1)
        self.pull = columns @ self.inverse
        # What each target adds to the errors that the first regression makes on the new photos.
        self.errors = -columns * whole.known[:, None]
        self.errors[self.added] = np.eye(len(self.added))
        self.leverage = whole.leverage + np.vecdot(self.pull, self.errors)

    def weights(self, targets: np.ndarray) -> np.ndarray:
        return self.whole.weights(targets) + self.lifts @ (self.inverse @ (self.errors.T @ targets))

    def blocks(self, members: np.ndarray) -> np.ndarray:
        first = self.whole.blocks(members) * self.whole.known[members][:, None, :]
        return first + self.pull[members] @ self.errors[members].mT


Smoother = OverPhotos | OverLandmarks | Without | With


def _inverse(matrix: np.ndarray, added: float) -> np.ndarray:
    """Of a symmetric matrix, after adding to its diagonal. `matrix` is overwritten."""
    if len(matrix) < 200:  # SciPy has its own threads, which aren't worth waking
        return np.linalg.inv(matrix + np.float32(added) * np.eye(len(matrix), dtype=np.float32))
    lower = spotri(root(matrix, added), lower=True, overwrite_c=True)[0]
    whole = lower + lower.T
    np.fill_diagonal(whole, lower.diagonal())
    return np.ascontiguousarray(whole.T if whole.flags.f_contiguous else whole)
