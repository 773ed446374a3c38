"""Average precision, in percent, at finding the words that were left off training photos' keywords;
the mean of three seeds. All rank from the same held-out scores of `best`. The papers' three models
of label context then take the listed words as evidence. "Suggested" is what `Project.completions`
gives, with the CRF: the share of the omitted words that it supplies, and its precision."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks import regimes
from benchmarks.common import Row, features_of, manifest_of
from tagsmith.core.metrics import UNKNOWN
from tagsmith.encoders.text import embed_words
from tagsmith.fusion.completion import SUGGESTED_FROM, completions
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.learning.cells import Cells
from tagsmith.learning.omissions import given_keywords
from tagsmith.papers.deep_cc.chains import ClassifierChains
from tagsmith.papers.densenet_crf.crf import ConceptCRF
from tagsmith.papers.densenet_crf.rules import confidence_matrix, mine_rules

KEPT = {"one a photo": regimes.one_keyword, "one, and half the rest": regimes.half_the_keywords}


def measure() -> Iterator[Row]:
    for dataset in ("voc2007", "corel5k", "labelme"):
        manifest, features = manifest_of(dataset), features_of(dataset, "best")
        X, known = features.matrix[manifest.rows_in("train", "val")], manifest.only("train", "val")
        fusion = FusionTagger(features.views, embed_words(known.vocabulary))
        for kept, thin_out in KEPT.items():
            results = []
            for seed in range(3):
                Y = thin_out(known.targets(), seed)
                keyworded = (Y == 1).any(axis=1, keepdims=True)
                p = fusion.fit(X, Y, known.groups, keyworded=keyworded).held_out_
                assert p is not None
                cells = Cells.of(Y, keyworded=keyworded)
                results.append(_compare(p, cells, known.targets(), known.vocabulary))
            means = {
                name: f"{100 * np.mean([r[name] for r in results]):.1f}" for name in results[0]
            }
            yield {"data": dataset, "keywords kept": kept} | means


def _compare(p: np.ndarray, cells: Cells, truth: np.ndarray, words: list[str]) -> dict[str, float]:
    rules = confidence_matrix(mine_rules(cells.Y, words, 0.002, 0), words)
    rankings = {
        "no context": given_keywords(p, cells),
        "chains": completions(p, cells, ClassifierChains(chains=3)),
        "rules": completions(p, cells, ConceptCRF(rules)),
        "CRF": completions(p, cells),
    }
    judged = cells.left_off & (truth != UNKNOWN)
    omitted, suggested = truth[judged] == 1, rankings["CRF"][judged] > SUGGESTED_FROM
    return {name: average_precision_score(omitted, s[judged]) for name, s in rankings.items()} | {
        "suggested: supplied": suggested[omitted].mean(),
        "precision": omitted[suggested].mean(),
    }
