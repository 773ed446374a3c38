"""How alike the training photos are, in the two forms that ridge regression works on.

In both, a function of the photos is `matrix @ weights`.
"""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

JITTER = 1e-3  # copies of one photo would make the landmarks' kernel singular


class ExactKernel:
    """`matrix` is photos x photos: every photo is a landmark."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix

    def between(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        if 8 * len(columns) < len(self.matrix):
            return self.matrix[np.ix_(rows, columns)]
        part = self.matrix[rows]  # whole rows are far quicker to copy
        return part if len(columns) == len(self.matrix) else part.take(columns, axis=1)

    def weights(self, rows: np.ndarray | slice, amounts: np.ndarray) -> np.ndarray:
        """The function that adds up these amounts of likeness to each of `rows`."""
        weights = np.zeros((len(self.matrix), amounts.shape[1]), np.float32)
        weights[rows] = amounts
        return weights

    def coefficients(self, weights: np.ndarray) -> np.ndarray:
        """A new photo's value is its likeness to the landmarks, times these."""
        return weights


class LandmarkKernel:
    """Nystrom's approximation, `matrix @ matrix.T`, whose cost grows linearly with the photos.

    `likeness` is photos x landmarks, and is overwritten. `landmarks` lists their rows.
    """

    def __init__(self, likeness: np.ndarray, landmarks: np.ndarray) -> None:
        self._root = root(likeness[landmarks], JITTER)
        self.matrix = divide(likeness, self._root)

    def between(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        return self.matrix[rows] @ self.matrix[columns].T

    def weights(self, rows: np.ndarray | slice, amounts: np.ndarray) -> np.ndarray:
        return self.matrix[rows].T @ amounts

    def coefficients(self, weights: np.ndarray) -> np.ndarray:
        result = solve_triangular(self._root, weights, lower=True, trans="T", check_finite=False)
        return np.ascontiguousarray(result)


Kernel = ExactKernel | LandmarkKernel


def root(matrix: np.ndarray, added: float | np.ndarray) -> np.ndarray:
    """The lower Cholesky factor after adding to the diagonal. `matrix` is overwritten."""
    matrix[np.diag_indices_from(matrix)] += added
    return cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)


def divide(rows: np.ndarray, factor: np.ndarray) -> np.ndarray:
    """rows @ factor^-T. `rows` is overwritten."""
    return solve_triangular(factor, rows.T, lower=True, overwrite_b=True, check_finite=False).T
