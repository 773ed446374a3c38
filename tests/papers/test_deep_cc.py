import numpy as np
import pytest
from helpers import toy_problem
from sklearn.multioutput import ClassifierChain
from sklearn.svm import LinearSVC

from tagsmith.papers.deep_cc.chains import ClassifierChains
from tagsmith.papers.deep_cc.svm import IndependentSVMs


def exact_svm():
    return LinearSVC(tol=1e-9, max_iter=10**5, dual=False)


@pytest.mark.parametrize(("images", "width"), [(300, 20), (300, 400), (700, 600)])
def test_weights_are_linear_svcs_and_ignored_cells_are_left_out(images, width):
    X, Y = toy_problem(images, width)
    X /= np.sqrt(width)
    Y[:40, 0] = -1
    [linear] = IndependentSVMs(tol=1e-9).fit(X, Y).steps_
    for label, truth in enumerate(Y.T):
        svm = exact_svm().fit(X[truth >= 0], truth[truth >= 0])
        np.testing.assert_allclose(linear.weights[:, label], svm.coef_[0], atol=2e-3)
        np.testing.assert_allclose(linear.bias[label], svm.intercept_[0], atol=2e-3)


def test_each_chain_predicts_as_scikit_learns_does():
    X, Y = toy_problem(images=400, labels=37)  # several blocks of links
    X /= 4
    ours = ClassifierChains(chains=2).fit(X[:300], Y[:300])
    for chain, margins in enumerate(ours.steps_[0].margins(X[300:])):
        rows = ours.subsets_[chain]
        theirs = ClassifierChain(exact_svm(), order=ours.orders_[chain]).fit(X[rows], Y[rows])
        close = np.abs(margins - theirs.decision_function(X[300:])) < 0.003
        assert close.all(axis=1).mean() > 0.95  # a margin at zero may flip the rest of a row


def test_the_score_orders_by_votes_and_breaks_ties_by_margin():
    X, Y = toy_problem()
    ensemble = ClassifierChains(chains=5).fit(X, Y)
    margins = ensemble.steps_[0].margins(X)[..., 0]
    order = np.lexsort([margins.mean(axis=0), (margins > 0).sum(axis=0)])
    assert (np.diff(ensemble.predict_proba(X)[order, 0]) >= -1e-7).all()


def test_links_help_with_a_label_that_follows_from_others():
    X, Y = toy_problem(images=1000, width=4, labels=2, noise=0, seed=3)
    Y = np.column_stack([Y, Y[:, 0] ^ (Y[:, 0] & Y[:, 1]) | Y[:, 1]])  # either of the two

    def errors(method):
        return np.sum(method.fit(X[:600], Y[:600]).predict(X[600:])[:, 2] != Y[600:, 2])

    chains = ClassifierChains(chains=1, subset=1, random_state=1)
    assert errors(chains) < errors(IndependentSVMs()) / 2
    assert chains.orders_[0, -1] == 2
