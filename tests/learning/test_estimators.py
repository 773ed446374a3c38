"""The contract that every method keeps."""

import ndonnx
import numpy as np
import onnxruntime
import pytest
from helpers import REPOSITORY, toy_problem
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV

from tagsmith.core.features import Features
from tagsmith.core.metrics import mean_average_precision
from tagsmith.learning.adapter import Adapted
from tagsmith.learning.calibration import Calibrator
from tagsmith.learning.task import Task
from tagsmith.papers.deep_cc.chains import ClassifierChains
from tagsmith.papers.deep_cc.svm import IndependentSVMs
from tagsmith.papers.densenet_crf.crf import ConceptCRF
from tagsmith.project.methods import METHODS, build_method
from tagsmith.project.workspace import Workspace

PARAMS = Workspace.open(REPOSITORY)
TASKS = {n: Task(Features(np.empty(0), [], []), [], PARAMS.estimator(n).settings) for n in METHODS}
OWN = [LogisticRegression(), Ridge()]
ON_FEATURES = [*(build_method(*pair) for pair in TASKS.items()), *map(Adapted, OWN)]
ON_SCORES = [Calibrator(), ConceptCRF(pair_penalty=10)]


@pytest.fixture(params=ON_FEATURES + ON_SCORES, ids=lambda method: repr(method)[:30])
def case(request):
    X, Y = toy_problem(images=150, labels=18)
    if request.param in ON_SCORES:
        X = IndependentSVMs().fit(X, Y).predict_proba(X)
    return clone(request.param), X, Y


def test_it_learns_and_gives_probabilities(case):
    method, X, Y = case
    with pytest.raises(NotFittedError):
        method.predict_proba(X)
    p = method.fit(X[:110], Y[:110]).predict_proba(X[110:])
    assert ((p >= 0) & (p <= 1)).all() or isinstance(method, Adapted)  # those are calibrated later
    assert mean_average_precision(Y[110:], p) > 0.6
    np.testing.assert_array_equal(clone(method).fit(X[:110], Y[:110]).predict_proba(X[110:]), p)


@pytest.mark.parametrize("images", [2, 100])
def test_labels_that_are_never_true_always_true_or_all_ignored_break_nothing(case, images):
    method, X, Y = case
    Y[:, :3] = [0, 1, -1]
    assert np.isfinite(method.fit(X[:images], Y[:images]).predict_proba(X)).all()


def test_one_label_is_enough(case):
    method, X, Y = case
    X = X[:, :1] if X.shape == Y.shape else X
    assert method.fit(X, Y[:, :1]).score(X, Y[:, :1]) > 0.6


def test_its_steps_compute_the_same_in_onnx(case):
    method, X, Y = case
    x = result = ndonnx.argument(shape=(5, X.shape[1]), dtype=ndonnx.float32)
    for step in method.fit(X, Y).steps_:
        result = step.traced(result)
    session = onnxruntime.InferenceSession(
        ndonnx.build({"x": x}, {"y": result}).SerializeToString()
    )
    [exported] = session.run(None, {"x": X[:5]})
    np.testing.assert_allclose(exported, method.decision_function(X[:5]), atol=1e-4)


def test_grid_search_prefers_the_sensible_setting():
    X, Y = toy_problem(noise=0)
    X[:, :5] *= 30
    search = GridSearchCV(ClassifierChains(chains=2), {"C": [1e-6, 1.0]}, cv=2).fit(X, Y)
    assert search.best_params_ == {"C": 1.0}
