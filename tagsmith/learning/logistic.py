"""Logistic regression under a Gaussian prior, for mending probabilities with a few answers."""

import numpy as np
from scipy.special import expit


def posterior(
    inputs: np.ndarray, odds: np.ndarray, yes: np.ndarray, spread: np.ndarray, cells: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mode and covariance of w, where a row's log-odds are `odds + inputs @ w`.

    Each row stands for `cells` cells, of which `yes` are true. `spread` is the prior's, about 0.
    """

    def loss(w: np.ndarray) -> float:
        z = odds + inputs @ w
        return float(cells @ np.logaddexp(0, z) - yes @ z + np.sum((w / spread) ** 2) / 2)

    w = np.zeros(len(spread))
    for _ in range(50):
        p = expit(odds + inputs @ w)
        curvature = (inputs.T * (cells * p * (1 - p))) @ inputs + np.diag(spread**-2.0)
        step = np.linalg.solve(curvature, inputs.T @ (cells * p - yes) + w / spread**2)
        while loss(w - step) > loss(w) and np.abs(step).max() > 1e-5:
            step /= 2
        w -= step
        if np.abs(step).max() < 1e-4:
            break
    return w, np.linalg.inv(curvature)
