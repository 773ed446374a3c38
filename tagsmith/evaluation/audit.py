"""Finding labels that are probably missing or wrong, from out-of-sample probabilities.

Doubt in a label isn't only the model's disagreement with it. A given tag is wrong far more often
than an absent one is missing, simply because most tags are absent. So the two kinds of error get a
rate each, estimated from the cells about which the model is surest, and Bayes' rule does the rest.
"""

import numpy as np
import pandas as pd

from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN

MOST_SUSPECTS = 500


def error_probabilities(targets: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """images x labels: how likely each cell of `targets` is to be wrong."""
    known = targets != UNKNOWN
    given, ranked = targets[known] == 1, scores[known]
    surest = max(1, given.sum() // 2)
    likely = ranked >= np.partition(ranked, -surest)[-surest]
    unlikely = ranked <= np.median(ranked)
    missed = min((np.sum(~given & likely) + 1) / (likely.sum() + 20), 0.3)
    invented = min((np.sum(given & unlikely) + 0.5) / (unlikely.sum() + 20), 0.3)

    # The scores predict the noisy labels, so undo the noise. Softly: the rates are estimates.
    p = scores.astype(np.float64)
    there = p**2 / (p + invented) * (1 + invented) + 1e-12
    absent = (1 - p) ** 2 / (1 - p + missed) * (1 + missed) + 1e-12
    wrong = absent * invented / (absent * invented + there * (1 - missed))
    missing = there * missed / (there * missed + absent * (1 - invented))
    return np.where(targets == 1, wrong, missing) * known


def audit(images: Manifest, scores: np.ndarray) -> pd.DataFrame:
    """The most doubtful cells, in the form that `corrections` reads back."""
    targets = images.targets()
    doubt = error_probabilities(targets, scores)
    count = min(MOST_SUSPECTS, int(np.sum(doubt > 0.1)))
    cells = np.argpartition(-doubt, max(count - 1, 0), axis=None)[:count]
    rows, columns = np.unravel_index(cells[np.argsort(-doubt.flat[cells])], doubt.shape)
    return pd.DataFrame(
        {
            "image": np.array(images.ids, object)[rows],
            "label": np.array(images.vocabulary, object)[columns],
            "suggestion": np.where(targets[rows, columns] == 1, "remove", "add"),
            "doubt": doubt[rows, columns].round(3),
            "apply": "",
        }
    )
