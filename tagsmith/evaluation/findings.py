"""What the report says in words and curves."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tagsmith.core.bundle import Bundle
from tagsmith.core.metrics import UNKNOWN
from tagsmith.evaluation.figures import Evaluation

FEW_EXAMPLES, WEAK_F1 = 50, 0.6


@dataclass(frozen=True)
class Advice:
    need_examples: list[tuple[str, int]]
    """Weak words that have few examples, and how many."""
    need_checking: list[str]
    """Weak words that have many, so that more of the same won't help."""


def advice(labels: pd.DataFrame) -> Advice:
    weak = labels[~(labels["f1"] >= WEAK_F1)]
    # A word that the test images lack is only known to be weak if it has hardly any examples.
    weak = weak[weak["f1"].notna() | (weak["training_images"] < 10)]
    weak = weak.sort_values(["test_images", "training_images"], ascending=False, kind="stable")
    few = weak["training_images"] < FEW_EXAMPLES
    return Advice(
        list(zip(weak["label"][few], weak["training_images"][few], strict=True)),
        list(weak["label"][~few]),
    )


def unmeasured(bundle: Bundle) -> list[str]:
    """The words that are given, though hardly any photo is known to lack them."""
    return [
        word
        for word, record in bundle.words.items()
        if not (record.withheld or record.precision or record.recall) and record.no < FEW_EXAMPLES
    ]


def against_best(differences: pd.DataFrame, method: str, best: str) -> str:
    """Whether a method's test mAP differs from the winner's by more than noise."""
    if method == best:
        return "chosen"
    pair = differences[
        (differences["metric"] == "map")
        & differences[["first", "second"]].isin([method, best]).all(axis=1)
    ].iloc[0]
    low, high = pair[["low", "high"]] if pair["first"] == method else -pair[["high", "low"]]
    verdict = "worse" if high < 0 else "better" if low > 0 else "within noise"
    return f"{verdict} ({100 * low:+.1f} to {100 * high:+.1f})"


def reliability(evaluation: Evaluation) -> list[tuple[float, float]]:
    """For each tenth of probability, the mean that was claimed and the share that was true."""
    known = evaluation.targets != UNKNOWN
    claimed, true = evaluation.scores[known], evaluation.targets[known]
    tenth = np.minimum((claimed * 10).astype(int), 9)
    counts = np.bincount(tenth)
    sums = zip(np.bincount(tenth, claimed), np.bincount(tenth, true), counts, strict=True)
    return [(p / count, right / count) for p, right, count in sums if count >= 5]
