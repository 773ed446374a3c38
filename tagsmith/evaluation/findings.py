"""What the report says in words."""

from dataclasses import dataclass

import pandas as pd

from tagsmith.core.bundle import Bundle, WordRecord
from tagsmith.evaluation.paired import verdict

FEW_EXAMPLES, WEAK_F1 = 50, 0.6


@dataclass(frozen=True)
class Advice:
    need_examples: list[str]
    """Weak words that have few examples, each with how many."""
    need_checking: list[str]
    """Weak words that have many, so that more of the same won't help."""


def advice(labels: pd.DataFrame) -> Advice:
    weak = labels[~(labels["f1"] >= WEAK_F1)]
    # A word that the test images lack is only known to be weak if it has hardly any examples.
    weak = weak[weak["f1"].notna() | (weak["training_images"] < 10)]
    weak = weak.sort_values(["test_images", "training_images"], ascending=False, kind="stable")
    few = weak["training_images"] < FEW_EXAMPLES
    return Advice(
        [f"{word} (has {n})" for word, n in weak.loc[few, ["label", "training_images"]].to_numpy()],
        list(weak["label"][~few]),
    )


def unmeasured(bundle: Bundle) -> list[str]:
    """The words that are given, though hardly any photo is known to lack them."""
    return [
        word
        for word, record in bundle.words.items()
        if not (record.withheld or record.precision or record.recall) and record.no < FEW_EXAMPLES
    ]


def neediest_first(record: WordRecord) -> tuple[bool, float, int]:
    """The order of words: the withheld, the unmeasured, then by the lower of their figures."""
    figures = [figure.value if figure else 0 for figure in (record.precision, record.recall)]
    return not record.withheld, min(figures), record.no


def against_best(differences: pd.DataFrame, method: str, best: str) -> str:
    """Whether a method's test mAP differs from the winner's by more than noise."""
    if method == best:
        return "chosen"
    pair = differences[
        (differences["metric"] == "map")
        & differences[["first", "second"]].isin([method, best]).all(axis=1)
    ].iloc[0]
    low, high = pair[["low", "high"]] if pair["first"] == method else -pair[["high", "low"]]
    return f"{verdict(low, high)} ({100 * low:+.1f} to {100 * high:+.1f})"
