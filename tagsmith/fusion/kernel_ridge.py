"""Kernel ridge regression whose held-out predictions come in closed form.

The kernel is approximated through a fixed number of landmark images (Nystrom), so time and memory
grow linearly with the images. When every image is a landmark, it is exact.
"""

import numpy as np
from scipy.linalg import cholesky, solve, solve_triangular

JITTER = 1e-3  # copies of one image would make the landmarks' kernel singular


class KernelRidge:
    """`kernel` is images x landmarks, and is overwritten. `landmarks` lists their rows."""

    def __init__(self, kernel: np.ndarray, landmarks: np.ndarray, ridge: float) -> None:
        self._among_landmarks = _root(kernel[landmarks], JITTER)
        features = _divide(kernel, self._among_landmarks)
        self._normal = _root(features.T @ features, ridge)
        self._basis = _divide(features, self._normal)  # the hat matrix is basis @ basis.T

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """Landmarks x targets: a new image's prediction is its kernel row times this."""
        result = self._basis.T @ targets
        for root in (self._normal, self._among_landmarks):
            result = solve_triangular(root, result, lower=True, trans="T", check_finite=False)
        return np.ascontiguousarray(result)

    def fitted(self, targets: np.ndarray) -> np.ndarray:
        return self._basis @ (self._basis.T @ targets)

    def held_out(self, targets: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """Each image's prediction from a fit without its whole group."""
        residuals = targets - self.fitted(targets)
        _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
        leverage = np.vecdot(self._basis, self._basis)
        residuals /= np.where(sizes[group_of] == 1, 1 - leverage, 1)[:, None]
        for rows in np.split(np.argsort(group_of, kind="stable"), np.cumsum(sizes)[:-1]):
            if len(rows) > 1:
                residuals[rows] = _without_group(self._basis[rows], residuals[rows])
        return np.subtract(targets, residuals, out=residuals)


def _without_group(basis: np.ndarray, residuals: np.ndarray) -> np.ndarray:
    """(I - basis @ basis.T)^-1 @ residuals, through whichever square matrix is the smaller."""
    identity = np.eye(min(basis.shape), dtype=np.float32)
    if len(basis) <= basis.shape[1]:
        return np.linalg.solve(identity - basis @ basis.T, residuals)
    return residuals + basis @ solve(identity - basis.T @ basis, basis.T @ residuals)


def _root(matrix: np.ndarray, added: float) -> np.ndarray:
    matrix[np.diag_indices_from(matrix)] += added
    return cholesky(matrix.T, lower=True, overwrite_a=True, check_finite=False)


def _divide(rows: np.ndarray, root: np.ndarray) -> np.ndarray:
    return solve_triangular(root, rows.T, lower=True, overwrite_b=True, check_finite=False).T
