"""Four chains on Corel5k's 4,500 training images and DenseNet201 features, against
scikit-learn's ClassifierChain of LinearSVC with the same orders and subsets, a chain to a core.
One run each; mAP is on the test images."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from joblib import Parallel, delayed
from scipy.special import expit
from sklearn.multioutput import ClassifierChain
from sklearn.svm import LinearSVC

from benchmarks.common import Row, compared, features_of, manifest_of, timed
from tagsmith.core.metrics import mean_average_precision
from tagsmith.learning.steps.linear import Normalise
from tagsmith.papers.deep_cc.chains import ClassifierChains


class Link(LinearSVC):
    """LinearSVC refuses a label that has no positive in the subset."""

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        if y.any():
            super().fit(X, y)
        else:
            self.coef_, self.intercept_ = np.zeros((1, X.shape[1])), np.array([-1.0])
            self.classes_ = np.array([0, 1])
        return self


def measure() -> Iterator[Row]:
    manifest, matrix = manifest_of("corel5k"), features_of("corel5k", "densenet").matrix
    test, Y = manifest.rows_in("test"), manifest.targets()
    X = Normalise(matrix[~test].mean(axis=0))(matrix)
    known, truth = X[~test], Y[~test]
    our_time, ours = timed(lambda: ClassifierChains(chains=4).fit(known, truth))
    jobs = [
        delayed(ClassifierChain(Link(), order=order).fit)(known[rows], truth[rows])
        for order, rows in zip(ours.orders_, ours.subsets_, strict=True)
    ]
    their_time, theirs = timed(lambda: Parallel(n_jobs=-1)(jobs))
    yield compared(
        "training", f"{our_time:.1f} s", f"{their_time:.0f} s", f"{their_time / our_time:.0f}x"
    )
    margins = np.array([chain.decision_function(X[test]) for chain in theirs])
    their_map = 100 * mean_average_precision(Y[test], (margins > 0).sum(0) + expit(margins.mean(0)))
    our_map = 100 * ours.score(X[test], Y[test])
    yield compared("mAP", f"{our_map:.2f}", f"{their_map:.2f}", f"{our_map - their_map:+.2f}")
