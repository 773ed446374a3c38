"""Finding labels that are probably missing or wrong, from out-of-sample probabilities.

Doubt in a label isn't only the model's disagreement with it. A given tag is wrong far more often
than an absent one is missing, simply because most tags are absent. So the two kinds of error get a
rate each, estimated from the cells about which the model is surest, and Bayes' rule does the rest.
"""

import numpy as np
import pandas as pd

from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN
from tagsmith.fusion.completion import SUGGESTED_FROM, completions
from tagsmith.learning.cells import Cells

LEAST_DOUBT, MOST_SUSPECTS, MOST_COMPLETIONS = 0.1, 500, 10_000


def error_probabilities(targets: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """images x labels: how likely each cell of `targets` is to be wrong."""
    known = targets != UNKNOWN
    if not (targets == 0).any():  # nothing tells a high score from a low one
        return np.zeros(targets.shape)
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


def suspects(cells: Cells, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows, words and doubt of the most doubtful labels, and of the keywords left out.

    What a person has answered is not asked again.
    """
    given = np.where(cells.answered, UNKNOWN, np.where(cells.left_off, 0, cells.Y))
    errors, missing = (
        error_probabilities(given, scores) * ~cells.left_off,
        completions(scores, cells),
    )
    doubt = errors + missing
    chosen = np.concatenate(
        [
            _highest(errors, LEAST_DOUBT, MOST_SUSPECTS),
            _highest(missing, SUGGESTED_FROM, MOST_COMPLETIONS),
        ]
    )
    rows, columns = np.unravel_index(chosen[np.argsort(-doubt.flat[chosen])], doubt.shape)
    return rows, columns, doubt[rows, columns]


def audit(images: Manifest, scores: np.ndarray) -> pd.DataFrame:
    """The suspects, in the form that `corrections` reads back."""
    cells = Cells.of_photos(images)
    rows, columns, doubt = suspects(cells, scores)
    return pd.DataFrame(
        {
            "image": np.array(images.ids, object)[rows],
            "label": np.array(images.vocabulary, object)[columns],
            "suggestion": np.where(cells.yes[rows, columns], "remove", "add"),
            "doubt": doubt.round(3),
            "apply": "",
        }
    )


def _highest(values: np.ndarray, least: float, most: int) -> np.ndarray:
    cells = np.flatnonzero(values > least)
    return cells[np.argsort(-values.flat[cells])[:most]]
