import numpy as np
import pytest
from helpers import toy_problem
from sklearn.kernel_ridge import KernelRidge as ReferenceRidge

from tagsmith.fusion import kernel_ridge
from tagsmith.fusion.kernel_ridge import KernelRidge, Solver
from tagsmith.fusion.kernels import JITTER, ExactKernel, LandmarkKernel

GROUPS = np.concatenate([np.arange(50), 50 + np.arange(30) // 3, np.repeat([70, 71], 20)])


@pytest.fixture(params=[120, 40], ids=["exact", "landmarks"])
def problem(request):
    """Words that are known everywhere, nearly everywhere, on half the photos and on a few."""
    X, Y = toy_problem(images=120)
    random = np.random.default_rng(0)
    known = random.random(Y.shape) < [1, 1, 0.95, 0.9, 0.5, 0.1]
    known[[3, 51, 119]] = False
    unit = X / np.linalg.norm(X, axis=1, keepdims=True)
    likeness = np.exp(2 * (unit @ unit.T - 1))[:, : request.param]
    if request.param == len(X):
        return ExactKernel(likeness), likeness, likeness, Y.astype(np.float32), known
    K = likeness @ np.linalg.solve(likeness[:40] + JITTER * np.eye(40), likeness.T)
    return LandmarkKernel(likeness.copy(), np.arange(40)), likeness, K, Y.astype(np.float32), known


def refitted(K, targets, rows):
    fitted = ReferenceRidge(0.1, kernel="precomputed").fit(K[rows][:, rows], targets[rows])
    return fitted.predict(K[:, rows])


@pytest.mark.parametrize("largest_block", [4000, 10])
def test_held_out_predictions_equal_refitting_without_each_group(
    problem, largest_block, monkeypatch
):
    monkeypatch.setattr(kernel_ridge, "LARGEST_BLOCK", largest_block)
    monkeypatch.setattr(kernel_ridge, "ROWS_AT_ONCE", 9)
    kernel, _, K, Y, known = problem
    ours = KernelRidge(Solver(kernel, 0.1), known).fit(Y, GROUPS)[1]
    for group in np.unique(GROUPS):
        out = np.equal(GROUPS, group)
        for word in range(Y.shape[1]):
            theirs = refitted(K, Y[:, word], known[:, word] & ~out)
            np.testing.assert_allclose(ours[out, word], theirs[out], atol=1e-3)


def test_each_word_learns_from_its_known_cells_alone(problem):
    kernel, likeness, K, Y, known = problem
    ours = likeness @ kernel.coefficients(KernelRidge(Solver(kernel, 0.1), known).fit(Y, GROUPS)[0])
    for word in range(Y.shape[1]):
        theirs = refitted(K, Y[:, word], known[:, word])
        np.testing.assert_allclose(ours[:, word], theirs, atol=1e-3)
