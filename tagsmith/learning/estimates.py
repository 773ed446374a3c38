"""Precision and recall, from cells that may be few, and chosen by the model.

Counting the answers would mislead, since questions are the hard cases. But they were chosen by
their scores, so they show truly how often a photo of a given score has the word. That curve is
fitted with its uncertainty, and read over all the photos.
"""

from functools import cache

import numpy as np
from scipy.special import expit

from tagsmith.core.bundle import Estimate
from tagsmith.core.metrics import ratio
from tagsmith.learning.cells import Cells
from tagsmith.learning.logistic import posterior
from tagsmith.learning.omissions import omission_rate
from tagsmith.learning.steps.step import logit
from tagsmith.learning.thresholds import PRECISIONS

LEAST_OF_EACH = 5
"""The fewest of yes, and of no, that can tell anything."""
WIDEST = 0.6
DRAWS = 500
EDGES = np.arange(-12, 12, 0.25)
"""Photos are binned by the log-odds by which they pass a threshold."""
MARGINS, FIRST_TAGGED = EDGES + 0.125, len(EDGES) // 2
KNOTS = np.array([-8.0, -6, -4, -2, 0, 2, 4, 6])
BEND, SHIFT, TILT, JUMP = 0.8, 1.5, 0.25, 0.3
"""How far, in log-odds, the true curve may be from the model's: see `_departures`."""
SHARPER, SHARPER_SPREAD, WOBBLE = 0.15, 0.2, 0.05
"""Later questions surround earlier ones, so one held out looks harder than a new photo. The curve
is steepened by this share, give or take."""


def word_estimates(
    held_out: np.ndarray, cells: Cells, threshold: float, omission: float
) -> tuple[Estimate | None, Estimate | None]:
    """One word's precision and recall on as many new photos, or None if too few answers tell.

    `omission` is the `omission_rate` of all words.
    """
    if not enough_answers(cells) or not (held_out >= threshold).any():
        return None, None
    true, false = drawn_counts(held_out, cells, threshold, omission)
    right = true[:, FIRST_TAGGED:].sum(axis=1)
    precision = _estimate(ratio(right, right + false[:, FIRST_TAGGED:].sum(axis=1)))
    return precision, _estimate(ratio(right, true.sum(axis=1)))


def estimated_precision_thresholds(held_out: np.ndarray, cells: Cells) -> dict[str, float]:
    """Like `precision_thresholds`, where the known cells are too few or too chosen to count."""
    if not enough_answers(cells):
        return {}
    drawn = drawn_counts(held_out, cells, 0.5, omission_rate(held_out, cells))
    true, false = (counts[1:, ::-1].cumsum(axis=1)[:, ::-1] for counts in drawn)
    sure = np.quantile(ratio(true, true + false), 0.16, axis=0)  # one standard error below
    return {
        f"{precision:.2f}": float(max(expit(EDGES[reached[0]]), min(precision, 0.5)))
        for precision in PRECISIONS
        if len(reached := np.flatnonzero(sure >= precision))
    }


def enough_answers(cells: Cells) -> bool:
    yes = cells.yes & (cells.fair | cells.keyworded)
    return bool(min(yes.sum(), cells.no[cells.fair].sum()) >= LEAST_OF_EACH)


def drawn_counts(
    p: np.ndarray, cells: Cells, threshold: float, omission: float
) -> tuple[np.ndarray, np.ndarray]:
    """How many cells of each bin are true, and false: the best guess, then plausible draws."""
    cut, fair = float(logit(np.asarray(threshold))), cells.fair
    bins = np.digitize(p, np.where(EDGES == 0, threshold, expit(EDGES + cut))[1:]).astype(np.uint8)
    # A word is less likely where it was left off, so keyworded photos have a second row of bins.
    bins[cells.keyworded] += len(EDGES)
    claimed = np.concatenate([MARGINS + cut, MARGINS + cut + np.log(omission)])

    def counts(marked: np.ndarray) -> np.ndarray:
        return np.bincount(bins[marked], minlength=len(claimed))

    inputs, spread = _departures()
    mode, covariance = posterior(inputs, claimed, counts(fair & cells.yes), spread, counts(fair))
    random = np.random.default_rng(0)
    curves = random.multivariate_normal(mode, covariance, DRAWS, method="cholesky")
    chosen, luck = cells.answered[fair].mean(), np.r_[0, random.normal(size=DRAWS)]
    sharper = np.exp(chosen * SHARPER + (chosen * SHARPER_SPREAD + WOBBLE) * luck)
    chances = expit((claimed + np.vstack([mode, curves]) @ inputs.T) * sharper[:, None])

    def with_known(chance: np.ndarray, known: np.ndarray, mistaken: int) -> np.ndarray:
        """The curve speaks for the cells that could have been asked. The others are counted."""
        read = np.add(*np.hsplit(chance * counts(fair | ~cells.known), 2))
        counted = np.add(*np.hsplit(counts(~fair & known), 2))
        # A count is only a sample of its rate, and a mistake that was never seen can still happen.
        rates = random.gamma(
            counted + 0.5 * (np.arange(len(EDGES)) == mistaken), size=read[1:].shape
        )
        return np.vstack([read[0] + counted, random.poisson(read[1:] + rates)])

    missed, wrong = FIRST_TAGGED - 1, FIRST_TAGGED
    return with_known(chances, cells.yes, missed), with_known(1 - chances, cells.no, wrong)


@cache
def _departures() -> tuple[np.ndarray, np.ndarray]:
    """Ways in which the curve may differ, bins x ways, and the prior spread of each.

    It may bend at each knot, shift, tilt on either side, jump at the threshold, and shift again
    for keyworded photos.
    """
    margins, keyworded = np.tile(MARGINS, 2), np.repeat([0, 1], len(MARGINS))
    bends = np.exp(-(((margins[:, None] - KNOTS) / 2) ** 2))
    others = [np.ones_like(margins), margins.clip(max=0), margins.clip(min=0), margins > 0]
    spread = np.array([*[BEND] * len(KNOTS), SHIFT, TILT, TILT, JUMP, BEND])
    return np.column_stack([bends, *others, keyworded]), spread


def _estimate(values: np.ndarray) -> Estimate | None:
    """From the best guess, followed by the draws."""
    value, low, high = np.round([values[0], *np.quantile(values[1:], [0.02, 0.98])], 4).tolist()
    if high - low > WIDEST:
        return None
    return Estimate(value=value, low=min(low, value), high=max(high, value))
