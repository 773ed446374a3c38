import numpy as np
import pytest
from helpers import toy_problem
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.multioutput import MultiOutputClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from tagsmith.learning.adapter import Adapted
from tagsmith.learning.steps.step import run_steps


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        LinearSVC(),
        make_pipeline(StandardScaler(), LogisticRegression()),
        OneVsRestClassifier(LogisticRegression()),
        MultiOutputClassifier(LogisticRegression()),
        KNeighborsClassifier(9),
        RandomForestClassifier(30, random_state=0),
        MLPClassifier([16], solver="lbfgs", random_state=0),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_the_usual_estimators_learn_and_fit_in_a_bundle(estimator):
    X, Y = toy_problem()
    method = Adapted(estimator).fit(X[:200], Y[:200])
    assert method.score(X[200:], Y[200:]) > 2 * Y.mean()
    assert method.why_unusable() is None
    np.testing.assert_allclose(run_steps(method.steps_, X), method.decision_function(X), atol=1e-3)


def test_a_word_is_fitted_on_the_photos_where_it_is_known():
    X, Y = toy_problem()
    Y[:100, 0] = -1
    expected = LogisticRegression().fit(X[100:], Y[100:, 0]).predict_proba(X)[:, 1]
    scores = Adapted(LogisticRegression()).fit(X, Y).decision_function(X)
    np.testing.assert_allclose(scores[:, 0], expected, atol=1e-6)


class NearestMean(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.direction_ = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
        return self

    def decision_function(self, X):
        return X @ self.direction_


def test_an_estimator_that_has_no_onnx_form_is_still_scored():
    X, Y = toy_problem()
    method = Adapted(NearestMean()).fit(X, Y)
    assert method.score(X, Y) > 0.7
    assert "can't convert" in method.why_unusable()
