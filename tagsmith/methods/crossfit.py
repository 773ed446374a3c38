"""Cross-fitting: what is fitted on held-out scores is never judged on the rows it was fitted on."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.base import clone

from tagsmith.methods.base import Method

FOLDS = 5


def folds(groups: np.ndarray, count: int = FOLDS) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Masks of the rows to fit on and of the rows left out. A group stays on one side."""
    distinct, group_of = np.unique(groups, return_inverse=True)
    if len(distinct) < 2:  # nothing can be left out
        yield np.ones(len(groups), bool), np.ones(len(groups), bool)
        return
    fold_of = np.random.default_rng(0).permutation(len(distinct))[group_of] % count
    for fold in np.unique(fold_of):
        yield fold_of != fold, fold_of == fold


def cross_fit(
    fit_and_apply: Callable[[np.ndarray, np.ndarray], np.ndarray],
    groups: np.ndarray,
    count: int = FOLDS,
) -> np.ndarray:
    """A result for each row, from `fit_and_apply(rows to fit on, rows to apply to)`."""
    parts = [(np.flatnonzero(out), fit_and_apply(fit, out)) for fit, out in folds(groups, count)]
    rows, results = map(np.concatenate, zip(*parts, strict=True))
    return results[np.argsort(rows)]


def cross_fitted(
    method: Method, X: np.ndarray, Y: np.ndarray, groups: np.ndarray, count: int = FOLDS
) -> np.ndarray:
    return cross_fit(
        lambda fit, out: clone(method).fit(X[fit], Y[fit]).predict_proba(X[out]), groups, count
    )
