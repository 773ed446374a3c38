"""Asking for a recall of 0.9 for each word, in percent, as means over the words with 5 or more
photos on both sides. The rule was chosen on training photos alone: in the rows marked "halves",
thresholds are fitted to the held-out scores of half of them and judged on the other half, both ways
round, for six halvings. "Counted" is the threshold that finds 90% of the known examples, and
"promised" the one that does so by the model's probabilities. A risk is the share of new sets on
which a word may fall short; tagsmith takes 0.1. The other rows are the shipped bundles on the test
photos (VOC 2007's val)."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.common import Row, made_by_results, manifest_of
from tagsmith.core.bundle import Bundle
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import Counts, unit_weights
from tagsmith.core.scores import load_scores
from tagsmith.learning.cells import Cells
from tagsmith.learning.tradeoff import Tradeoff
from tagsmith.tagging.decisions import Rule

ASKED, ENOUGH, LEAST_PHOTOS, RAREST = 0.9, 0.88, 5, 5
SHIPPED = (("voc2007", "best"), ("voc2007", "fast"), ("labelme", "best"), ("corel5k", "best"))


def measure() -> Iterator[Row]:
    known = manifest_of("voc2007").only("train", "val")
    Y, scores = known.targets(), _scores("voc2007", "best", known)
    rules: dict[str, Callable[[Tradeoff], float]] = {"counted": _counted, "promised": _promised}
    rules |= {f"risk {risk}": partial(_at_risk, risk) for risk in (0.3, 0.16, 0.1, 0.05)}
    halves = [np.random.default_rng(seed).random(len(Y)) < 0.5 for seed in range(6)]
    for name, rule in rules.items():
        results = []
        for fit in (*halves, *(~half for half in halves)):
            words = (
                Tradeoff(p, Cells.of(y), 1) for p, y in zip(scores[fit].T, Y[fit].T, strict=True)
            )
            thresholds = [min(rule(word), word.best_f1) for word in words]
            results.append(_by_word(Y[fit], Y[~fit], scores[~fit] >= thresholds))
        yield _row("voc2007, `best`, halves", name, results)

    for dataset, preset in SHIPPED:
        manifest = manifest_of(dataset)
        known, test = manifest.only("train", "val"), manifest.only("test")
        bundle = Bundle.load(made_by_results(f"models/{dataset}/methods/fusion-{preset}"))
        for name, recall in (("no option", None), ("`--recall 0.9`", ASKED)):
            tags = _scores(dataset, preset, test) >= Rule.of(bundle, recall=recall).thresholds
            result = _by_word(known.targets(), test.targets(), tags)
            yield _row(f"{dataset}, `{preset}`, test", name, [result])


def _scores(dataset: str, preset: str, photos: Manifest) -> np.ndarray:
    file = made_by_results(f"data/{dataset}/scores/fusion-{preset}.parquet")
    return load_scores(file).loc[photos.ids].to_numpy()


def _counted(word: Tradeoff) -> float:
    return float(np.quantile(word.held_out[word.cells.yes], 1 - ASKED, method="lower"))


def _promised(word: Tradeoff) -> float:
    rising = np.sort(word.held_out)
    return float(rising[np.searchsorted(rising.cumsum(), (1 - ASKED) * rising.sum())])


def _at_risk(risk: float, word: Tradeoff) -> float:
    return Tradeoff(word.held_out, word.cells, 1, risk=risk).for_recall(ASKED, 1).threshold


def _by_word(fitted_on: np.ndarray, targets: np.ndarray, tags: np.ndarray) -> np.ndarray:
    """A row of recall and precision for each word, starting with the rarest in `fitted_on`."""
    counts, examples = Counts.of(targets, tags, unit_weights(len(tags))), np.sum(fitted_on == 1, 0)
    order = np.argsort(examples, kind="stable")
    kept = order[np.minimum(examples, counts.true[0])[order] >= LEAST_PHOTOS]
    return np.column_stack([counts.recall[0], counts.precision[0]])[kept]


def _row(data: str, rule: str, results: list[np.ndarray]) -> Row:
    recall, precision = np.concatenate(results).T
    rarest = np.concatenate([result[:RAREST, 0] for result in results])
    return {
        "data": data,
        "rule": rule,
        "recall": f"{100 * recall.mean():.1f}",
        f"{RAREST} rarest words": f"{100 * rarest.mean():.1f}",
        "lowest word": f"{100 * recall.min():.1f}",
        "words at 88 or more": f"{np.sum(recall >= ENOUGH)} of {len(recall)}",
        "precision": f"{100 * precision.mean():.1f}",
    }
