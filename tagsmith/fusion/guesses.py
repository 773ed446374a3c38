"""Guessing the cells that nobody has filled in. Each guess is a probability, photos x words."""

import numpy as np
from scipy.special import expit

from tagsmith.core.metrics import ratio
from tagsmith.fusion.evidence import Evidence, lead
from tagsmith.fusion.kernels import Kernel
from tagsmith.learning.cells import Cells
from tagsmith.learning.omissions import omission_rate

EVEN_ODDS_AT, NAME_SLOPE = 0.068, 90.0
"""The cosine at which SigLIP finds a name as likely as not, and how fast the odds rise with it."""
USUAL_LISTING, LEAST_LISTING, OWN_SHARE, LISTING_SLOPE = 0.62, 0.31, 0.14, 14.0
"""A word's odds are even where its score for being listed is the least, plus that share of its
usual one."""
RIVALRY = 0.2
NAME_COMPETITION = 0.15
MOST_EXAMPLES = 500
EXAMPLE_CUT = 0.75
MOST_OF_A_NEW_WORD, NEW_RATIO, CLEAR_MATCH = 30, 8, 0.8


def from_names(evidence: Evidence) -> np.ndarray:
    """Names compete for each photo, so that a cat is no dog, but mildly, as it is still a pet."""
    log_odds = np.minimum(NAME_SLOPE * (evidence.similarity - EVEN_ODDS_AT), 50)
    odds = np.exp(log_odds, dtype=np.float32) * evidence.named
    rivals = odds.sum(axis=1, keepdims=True) - odds
    return np.asarray(odds / (1 + odds + NAME_COMPETITION * rivals), np.float32)


def from_examples(kernel: Kernel, evidence: Evidence) -> np.ndarray:
    """Yes for photos that resemble the examples, and the name, nearly as well as examples do."""
    cells = evidence.cells
    # A correction is a photo that was missed, so it is no measure of a usual example.
    examples = cells.yes & ~(cells.corrected & (cells.yes & ~cells.corrected).any(axis=0))
    examples &= examples.cumsum(axis=0) <= MOST_EXAMPLES
    likeness, measured = _likeness(kernel, examples, evidence.groups)
    counts = examples.sum(axis=0)
    trust = evidence.named * np.clip(lead(evidence.match, examples) - 0.5, 0.3, 1.5)
    scores = counts / (counts + 2) * _standardised(likeness) + trust * evidence.match
    return expit(6 * (scores / usual_score(scores, measured) - EXAMPLE_CUT)).astype(np.float32)


def from_keywords(scores: np.ndarray, cells: Cells) -> np.ndarray:
    """`scores` are held-out predictions of being listed, which a photo's true words share."""
    omission, listed = omission_rate(scores, cells), cells.listed
    if listed.any():
        # The more words a photo has, the less of a share each one gets.
        usual = max(scores[listed].mean(), 0.1)
        scores = scores * max(USUAL_LISTING / usual, 1) ** (omission / 2)
        # A photo whose listed word was the obvious one is less likely to have others.
        obvious = ratio((scores * listed).sum(axis=1), listed.sum(axis=1)) - scores[listed].mean()
        rivalry = RIVALRY * omission * obvious * listed.any(axis=1)
        scores = scores - rivalry[:, None] * ~listed
    odds = LISTING_SLOPE * (scores - LEAST_LISTING - OWN_SHARE * usual_score(scores, listed))
    odds += 2 * np.log(omission) * cells.left_off
    return expit(odds).astype(np.float32)


def new_keywords(kernel: Kernel, evidence: Evidence, by_name: np.ndarray) -> np.ndarray:
    """Which keywords are on so few of the photos that they seem to fit that they must be new."""
    cells, listed = evidence.cells, evidence.cells.listed.sum(axis=0)
    new = evidence.routes.keywords & (listed < MOST_OF_A_NEW_WORD)
    if len(words := np.flatnonzero(new)):
        part, alike = cells[:, words], from_examples(kernel, evidence.of_words(words))
        # A rare word's examples top the ranking, where a new one's are spread among many as good.
        usual = np.nanmedian(np.where(part.listed, alike, np.nan), axis=0)
        as_good = 2 * (part.left_off & (alike >= np.maximum(usual, 0.5))).sum(axis=0)
        by_name = (part.left_off & (by_name[:, words] > CLEAR_MATCH)).sum(axis=0)
        # Likeness alone would also take in each rare word for a common sight, such as "shrubs".
        as_good *= ~evidence.named[words] | (by_name >= listed[words])
        new[words] = np.maximum(as_good, by_name) >= NEW_RATIO * listed[words]
    return new


def usual_score(scores: np.ndarray, examples: np.ndarray) -> np.ndarray:
    """The mean score of each word's examples. A high score stands in for one more."""
    total = (scores * examples).sum(axis=0) + np.quantile(scores, 0.98, axis=0)
    return np.maximum(total / (examples.sum(axis=0) + 1), 1e-3)


def _likeness(
    kernel: Kernel, examples: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How much more each photo resembles a word's examples than it does any photo.

    An example is compared with those of other groups. The second result marks where there are any.
    """
    amounts = np.hstack([examples / examples.sum(axis=0).clip(min=1), np.ones((len(groups), 1))])
    amounts[:, -1] /= len(groups)
    sums = kernel.matrix @ kernel.weights(slice(None), amounts.astype(np.float32))
    measured = np.zeros_like(examples)
    for word in np.flatnonzero(examples.any(axis=0)):
        rows = np.flatnonzero(examples[:, word])
        apart = groups[rows, None] != groups[rows]
        if apart.any():
            sums[rows, word] = (kernel.between(rows, rows) * apart).sum(axis=1) / apart.sum(axis=1)
            measured[rows, word] = True
    return sums[:, :-1] - sums[:, -1:], measured


def _standardised(scores: np.ndarray) -> np.ndarray:
    return (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-6)
