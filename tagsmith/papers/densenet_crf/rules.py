"""Association rules between labels (Nemade and Sonavane 2021, section 2.2)."""

import numpy as np
import pandas as pd

COLUMNS = ["antecedent", "consequent", "support", "confidence", "lift"]


def mine_rules(
    targets: np.ndarray, vocabulary: list[str], min_support: float, min_confidence: float
) -> pd.DataFrame:
    """Rules A -> B, with support (eq. 3) and confidence (eq. 4), the most confident first."""
    from mlxtend.frequent_patterns import association_rules, fpgrowth

    if not len(targets):
        return pd.DataFrame(columns=COLUMNS)
    itemsets = fpgrowth(pd.DataFrame(targets == 1), min_support=min_support, max_len=2)
    if not any(len(items) == 2 for items in itemsets["itemsets"]):
        return pd.DataFrame(columns=COLUMNS)
    with np.errstate(all="ignore"):  # conviction, which we don't use, divides by zero
        rules = association_rules(itemsets, len(targets), min_threshold=min_confidence)
    for side in ("antecedent", "consequent"):
        rules[side] = [vocabulary[min(items)] for items in rules[f"{side}s"]]
    by = ["confidence", "support", "antecedent", "consequent"]
    rules = rules[COLUMNS].round(8).sort_values(by, ascending=[False, False, True, True])
    return rules.reset_index(drop=True)


def confidence_matrix(rules: pd.DataFrame, vocabulary: list[str]) -> np.ndarray:
    """labels x labels: the confidence of row -> column, and 0 where there is no rule."""
    index = pd.Index(vocabulary)
    matrix = np.zeros((len(index), len(index)), np.float32)
    cells = index.get_indexer(rules["antecedent"]), index.get_indexer(rules["consequent"])
    matrix[cells] = rules["confidence"]
    return matrix
