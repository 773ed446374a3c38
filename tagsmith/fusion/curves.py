"""Each word's curve from its score to the probability that it truly applies."""

import numpy as np

from tagsmith.fusion.evidence import Evidence
from tagsmith.fusion.guesses import usual_score
from tagsmith.learning.calibration import Calibrator
from tagsmith.learning.logistic import posterior
from tagsmith.learning.steps.calibration import Calibration

SLOPE, EXTRA_SLOPE, STEEPER_BELOW = 9.0, 8.0, 0.3
"""A sparse word's log-odds rise by these for each unit of score, and faster among low scores."""
BY_NAME, BY_CELLS = 0.42, 0.5
"""The score at which odds are even, with a name alone and with fair cells."""
BY_EXAMPLES = 0.67
"""With examples alone, odds are even at this share of an example's usual score."""
SHARED_SPREAD, OWN_SPREAD = np.array([1.0, 2.0]), np.array([0.5, 1.0])
"""How far fair cells may move the log-odds and the slope, of all sparse words and of each."""


def fit_curves(scores: np.ndarray, evidence: Evidence, guessed: np.ndarray) -> Calibration:
    """`scores` are held out."""
    cells, routes = evidence.cells, evidence.routes
    knots = np.array([0, STEEPER_BELOW, 1], np.float32)
    if not (dense := routes.labels | routes.keywords).any():
        return _through(knots, _sparse_odds(knots, scores, evidence))

    # What was left off counts as a draw from its guess, since counting it as no would cut recall.
    drawn = np.random.default_rng(0).random(scores.shape, np.float32) < guessed
    Y = np.where(cells.left_off & routes.keywords, drawn, cells.Y)[:, dense]
    [fitted] = Calibrator((Y == 1).sum(axis=0)).fit(scores[:, dense], Y).steps_
    assert isinstance(fitted, Calibration)
    if dense.all():
        return fitted
    knots = np.unique(np.concatenate([knots, fitted.knots]).astype(float).round(4))
    odds = _sparse_odds(knots, scores, evidence)
    odds[:, dense] = fitted.bias + np.stack(fitted.pieces(knots), axis=1) @ fitted.slopes
    return _through(knots, odds)


def _through(knots: np.ndarray, odds: np.ndarray) -> Calibration:
    """The curves that have these log-odds, knots x words."""
    slopes = np.diff(odds, axis=0) / np.diff(knots)[:, None]
    return Calibration(*(array.astype(np.float32) for array in (knots, slopes, odds[0])))


def _sparse_odds(at: np.ndarray, scores: np.ndarray, evidence: Evidence) -> np.ndarray:
    """Each word's log-odds at these scores: a usual curve, moved by the fair cells."""
    cells, sampled = evidence.cells, evidence.sampled
    middles = np.where(sampled.any(axis=0), BY_CELLS, BY_NAME)
    if (alone := evidence.routes.examples & ~sampled.any(axis=0)).any():
        usual = usual_score(scores[:, alone], (cells.yes & ~cells.corrected)[:, alone])
        middles[alone] = np.maximum(BY_EXAMPLES * usual, 0.15)
    odds = _usual_odds(at[:, None], middles)

    def move(x: np.ndarray, Y: np.ndarray, start: np.ndarray, spread: np.ndarray) -> np.ndarray:
        before = _usual_odds(x, BY_CELLS) + _line(x) @ start
        moved = start + posterior(_line(x), before, Y, spread, np.ones(len(x)))[0]
        return np.maximum(moved, [-np.inf, 2 - SLOPE])

    shared = move(scores[sampled], cells.Y[sampled], np.zeros(2), SHARED_SPREAD)
    for word in np.flatnonzero(sampled.any(axis=0)):
        rows = sampled[:, word]
        odds[:, word] += _line(at) @ move(
            scores[rows, word], cells.Y[rows, word], shared, OWN_SPREAD
        )
    return odds


def _usual_odds(scores: np.ndarray, middles: np.ndarray | float) -> np.ndarray:
    low = np.minimum(scores - STEEPER_BELOW, 0) - np.minimum(middles - STEEPER_BELOW, 0)
    return (SLOPE * (scores - middles) + EXTRA_SLOPE * low) * BY_CELLS / middles


def _line(scores: np.ndarray) -> np.ndarray:
    """Few questions are about the many low scores, so the tilt stops short of them."""
    return np.stack([np.ones(len(scores)), scores.clip(min=STEEPER_BELOW) - BY_CELLS], axis=1)
