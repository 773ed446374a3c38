from itertools import combinations, product

import numpy as np
import pytest
from helpers import twins

from tagsmith.core.metrics import mean_average_precision
from tagsmith.papers.densenet_crf.crf import ConceptCRF
from tagsmith.papers.densenet_crf.inference import Refinement
from tagsmith.papers.densenet_crf.rules import confidence_matrix, mine_rules


def random_field(labels):
    random = np.random.default_rng(labels)
    pairs = random.normal(size=(labels, labels)).astype(np.float32)
    p = random.uniform(0.02, 0.98, labels).astype(np.float32)
    return p, (pairs + pairs.T) / 2


def test_marginals_equal_brute_force_and_other_concepts_keep_their_scores():
    p, pairs = random_field(13)
    top = np.argsort(-p)[:10]
    states = np.array(list(product([0, 1], repeat=10)))
    potentials = [
        0.7 * np.log(np.where(state, p[top], 1 - p[top])).sum()
        + sum(pairs[a, a] for a in top[state == 1])
        + sum(pairs[a, b] for a, b in combinations(top[state == 1], 2))
        for state in states
    ]
    expected = p.copy()
    expected[top] = np.exp(potentials) @ states / np.exp(potentials).sum()
    np.testing.assert_allclose(
        Refinement(np.float32([0.7]), pairs)(p[None])[0], expected, atol=1e-5
    )


@pytest.mark.filterwarnings("ignore")
def test_marginals_equal_pgmpys():
    from pgmpy.factors.discrete import DiscreteFactor
    from pgmpy.inference import VariableElimination
    from pgmpy.models import DiscreteMarkovNetwork

    p, pairs = random_field(5)
    np.fill_diagonal(pairs, 0)
    names = "abcde"
    network = DiscreteMarkovNetwork(list(combinations(names, 2)))
    for i, name in enumerate(names):
        network.add_factors(DiscreteFactor([name], [2], [1 - p[i], p[i]]))
    for i, j in combinations(range(5), 2):
        network.add_factors(
            DiscreteFactor([names[i], names[j]], [2, 2], [1, 1, 1, np.exp(pairs[i, j])])
        )
    factors = [VariableElimination(network).query([name]).values for name in names]
    expected = [values[1] / values.sum() for values in factors]
    np.testing.assert_allclose(Refinement(np.float32([1]), pairs)(p[None])[0], expected, atol=1e-5)


@pytest.mark.parametrize("pair_penalty", [None, 1.0], ids=["paper", "pairs"])
def test_the_crf_wins_where_it_must(pair_penalty):
    p, Y = twins()
    confidence = confidence_matrix(mine_rules(Y[:2000], list("abcdef"), 0.01, 0), list("abcdef"))
    crf = ConceptCRF(confidence, pair_penalty).fit(p[:2000], Y[:2000])
    assert crf.score(p[2000:], Y[2000:]) > mean_average_precision(Y[2000:], p[2000:]) + 0.15
    assert crf.a2_ < 0  # as printed, eq. 10 falls as confidence rises


def test_an_ignored_label_is_no_evidence_against_itself():
    p, Y = twins()
    hidden = Y.copy()
    hidden[np.random.default_rng(1).random(len(Y)) < 0.6, 1] = -1
    refined = ConceptCRF(pair_penalty=1.0).fit(p, hidden).predict_proba(p)
    assert refined[:, 1].mean() == pytest.approx(Y[:, 1].mean(), abs=0.03)


def test_without_rules_scores_pass_through_unchanged():
    p, _ = twins(50)
    Y = np.eye(6, dtype=np.int8)[np.arange(50) % 6]
    rules = mine_rules(Y, list("abcdef"), 0.01, 0)
    crf = ConceptCRF(confidence_matrix(rules, list("abcdef"))).fit(p, Y)
    assert rules.empty
    np.testing.assert_array_equal(crf.predict_proba(p), p)


def test_rules_agree_with_counting():
    Y = twins(500)[1].astype(np.int32)
    together, names = Y.T @ Y, list("abcdef")
    rules = mine_rules(Y, names, min_support=0.09, min_confidence=0)
    assert len(rules) == np.sum(together[~np.eye(6, dtype=bool)] >= 45)
    for rule in rules.itertuples():
        a, b = names.index(rule.antecedent), names.index(rule.consequent)
        assert rule.support == pytest.approx(together[a, b] / 500)
        assert rule.confidence == pytest.approx(together[a, b] / together[a, a])
        assert rule.lift == pytest.approx(rule.confidence * 500 / together[b, b])
