"""Which words can't be learned, and why."""

import numpy as np

from tagsmith.core.metrics import mean_average_precision
from tagsmith.fusion.evidence import Evidence, lead
from tagsmith.learning.cells import FEW

LEAST_AP = 0.12
LEAST_LIFT = 3
"""A rare word in finished labels is kept at any AP that is this many times chance."""
LEAST_RANK, LEAST_RANK_AMONG_KEYWORDS = 0.65, 0.9
"""The share of photos that a word's usual example has to outscore. A word that was left off other
keyworded photos may be somebody's name, so its examples must stand out more."""

NOTHING = "it has no example, and its name can't be used; give it a few examples"
TOO_FEW = "one example isn't enough, and its name doesn't help; give it a few more"
UNRECOGNISED = "its examples can't be told from other photos; answering questions about it may help"


def withheld(scores: np.ndarray, evidence: Evidence) -> dict[int, str]:
    """`scores` are held out."""
    reasons = (
        _reason(scores[:, w], evidence.of_words(np.array([w]))) for w in range(len(scores.T))
    )
    return {word: reason for word, reason in enumerate(reasons) if reason}


def _reason(scores: np.ndarray, word: Evidence) -> str | None:
    cells, routes = word.cells, word.routes
    yes, [named] = cells.yes[:, 0], word.named
    if not yes.any():
        return None if named else NOTHING
    if routes.examples[0] and not named and len(np.unique(word.groups[yes])) == 1:
        return TOO_FEW
    if routes.labels[0] or routes.keywords[0] or word.sampled.any():
        Y = np.where(cells.left_off & routes.keywords, 0, cells.Y)
        least = (
            min(LEAST_AP, LEAST_LIFT * yes.sum() / (Y >= 0).sum()) if routes.labels[0] else LEAST_AP
        )
        poor = yes.sum() >= FEW and mean_average_precision(Y, scores[:, None]) < least
        return UNRECOGNISED if poor else None
    among_keywords = cells.listed.any() and cells.left_off.sum() > 20 * yes.sum()
    if routes.name[0] or (named and (not among_keywords or lead(word.match, cells.yes)[0] >= 1.5)):
        return None
    others = scores[~yes]
    if len(others) < FEW:
        return None
    rank = np.mean(others < np.median(scores[yes]))
    return (
        UNRECOGNISED
        if rank < (LEAST_RANK_AMONG_KEYWORDS if among_keywords else LEAST_RANK)
        else None
    )
