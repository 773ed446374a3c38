"""Learning a model's shortcut, and how many photos may take it.

A ridge regression on the quick encoder learns the model's held-out probabilities. Those also
stand in for the truth when its cost is counted, so it needs no labels and has little noise.
"""

from bisect import bisect_left
from dataclasses import replace

import numpy as np

from tagsmith.core.bundle import ShortcutRecord
from tagsmith.core.features import Features
from tagsmith.core.metrics import UNKNOWN, ratio
from tagsmith.fusion.kernels import divide, root
from tagsmith.fusion.search import VIEW_SHARES
from tagsmith.fusion.shortcut import Shortcut, doubt, novelty, unit_views
from tagsmith.learning.calibration import Calibrator
from tagsmith.learning.protocol import Trained
from tagsmith.learning.steps.calibration import Calibration
from tagsmith.learning.thresholds import best_f1_thresholds

MAP_BUDGET, F1_BUDGET = 0.002, 0.0033
"""Two thirds of what the manual allows, since new photos stray from held-out ones."""
FEWEST_PHOTOS, MOST_PHOTOS = 1000, 10_000
SHARES = np.arange(10, 91) / 100
"""Of the photos, that could take it. Fewer would not repay the checks."""
USUAL = 0.97
RIDGE = 0.8


def learn_shortcut(features: Features, trained: Trained) -> tuple[Shortcut, ShortcutRecord] | None:
    """None where there is no quick encoder, too few photos to tell, or too little to save."""
    *slow, (quick, matrix) = features.by_encoder()
    rows = _one_of_each_group(trained)
    words = np.setdiff1d(np.arange(trained.scores.shape[1]), list(trained.withheld))
    is_quick = 3 * quick.parameters < sum(encoder.parameters for encoder, _ in slow)
    if not is_quick or len(quick.views) != 5 or len(rows) < FEWEST_PHOTOS or not len(words):
        return None
    X, full, Y = matrix[rows], trained.scores[rows], trained.images.at(rows).targets()
    shortcut, held_out, novelties = _regression(X, quick.views, full, Y)
    rarity = np.zeros(full.shape[1], np.float32)
    rarity[words] = 1 / np.maximum(full.sum(axis=0), 1)[words]
    doubts, most_novelty = doubt(held_out, rarity), np.quantile(novelties, USUAL)
    thresholds = best_f1_thresholds(full[:, words])
    whole = _expected_figures(full[:, words], full[:, words], thresholds)

    def record_at(share: float) -> ShortcutRecord:
        sure = (doubts <= np.quantile(doubts, share)) & (novelties <= most_novelty)
        mixed = np.where(sure[:, None], held_out, full)[:, words]
        map_cost, f1_cost = whole - _expected_figures(full[:, words], mixed, thresholds)
        return ShortcutRecord(share=sure.mean(), map_cost=map_cost, f1_cost=f1_cost)

    def costs_too_much(share: float) -> bool:
        return (record := record_at(share)).map_cost > MAP_BUDGET or record.f1_cost > F1_BUDGET

    if not (affordable := bisect_left(SHARES.tolist(), True, key=costs_too_much)):
        return None
    share = SHARES[affordable - 1]
    limits = np.array([np.quantile(doubts, share), most_novelty], np.float32)
    return replace(shortcut, rarity=rarity, limits=limits), record_at(share)


def _one_of_each_group(trained: Trained) -> np.ndarray:
    """Leaving a photo out tells little while its near-copies stay in."""
    rows = np.flatnonzero(trained.images.rows_in("train", "val"))
    first = np.unique(trained.images.groups[rows], return_index=True)[1]
    return np.sort(np.random.default_rng(0).permutation(rows[first])[:MOST_PHOTOS])


def _regression(
    X: np.ndarray, views: list[int], full: np.ndarray, Y: np.ndarray
) -> tuple[Shortcut, np.ndarray, np.ndarray]:
    """A shortcut with no limits yet, and each photo's probabilities and novelty when left out."""
    mean, starts, shares = X.mean(axis=0), np.cumsum([0, *views[:-1]]), VIEW_SHARES["patches"]
    scale = np.repeat(np.sqrt(np.divide(shares, sum(shares))), views).astype(np.float32)
    units = unit_views(X - mean, starts)
    targets = np.where(Y == UNKNOWN, full, (full + Y) / 2)
    bias, solver = targets.mean(axis=0), scale[:, None] * _whitening(units * scale)
    white = units @ solver
    weights, leverage = white.T @ (targets - bias), np.vecdot(white, white)[:, None]
    scores = bias + (white @ weights - leverage * (targets - bias)) / (1 - leverage)

    drawn = np.random.default_rng(0).random(full.shape) < full
    [curve] = Calibrator(full.sum(axis=0)).fit(scores, drawn.astype(np.int8)).steps_
    whitening = _whitening(units[:, : views[0]])
    own = novelty(X - mean, whitening)
    assert isinstance(curve, Calibration)
    arrays = mean, starts, solver @ weights, bias, curve.knots, curve.slopes, curve.bias
    return Shortcut(*arrays, None, whitening, None), curve(scores), own / (1 - own)


def _whitening(X: np.ndarray) -> np.ndarray:
    """W, where W @ W.T is the inverse of ridge regression's matrix."""
    return divide(np.eye(X.shape[1], dtype=np.float32), root(X.T @ X, RIDGE))


def _expected_figures(p: np.ndarray, scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """The mAP and F1 of `scores`, if each word is true with the probability `p`."""
    ranked = np.take_along_axis(p, np.argsort(-scores, axis=0), axis=0)
    precisions = (ranked.cumsum(axis=0) - ranked + 1) / np.arange(1, len(p) + 1)[:, None]
    true, given = p.sum(axis=0), scores >= thresholds
    right = (p * given).sum(axis=0)
    precision, recall = ratio(right, given.sum(axis=0)).mean(), ratio(right, true).mean()
    mean_ap = ratio((ranked * precisions).sum(axis=0), true).mean()
    return np.array([mean_ap, ratio(2 * precision * recall, precision + recall)])
