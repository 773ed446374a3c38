"""Cross-fitting: what is fitted on held-out scores is never judged on the rows it was fitted on."""

from collections.abc import Callable, Iterator

import numpy as np
from sklearn.base import clone
from sklearn.model_selection import GroupKFold

from tagsmith.learning.method import Method

FOLDS = 5


def folds(groups: np.ndarray, count: int = FOLDS) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The rows to fit on, and the rows left out. A group stays on one side."""
    if (count := min(count, len(np.unique(groups)))) < 2:  # nothing can be left out
        yield np.arange(len(groups)), np.arange(len(groups))
    else:
        yield from GroupKFold(count, shuffle=True, random_state=0).split(groups, groups=groups)


def cross_fit(
    fit_and_apply: Callable[[np.ndarray, np.ndarray], np.ndarray],
    groups: np.ndarray,
    count: int = FOLDS,
) -> np.ndarray:
    """A result for each row, from `fit_and_apply(rows to fit on, rows to apply to)`."""
    parts = [(out, fit_and_apply(fit, out)) for fit, out in folds(groups, count)]
    rows, results = map(np.concatenate, zip(*parts, strict=True))
    return results[np.argsort(rows)]


def cross_fitted(
    method: Method, X: np.ndarray, Y: np.ndarray, groups: np.ndarray, count: int = FOLDS
) -> np.ndarray:
    return cross_fit(
        lambda fit, out: clone(method).fit(X[fit], Y[fit]).predict_proba(X[out]), groups, count
    )
