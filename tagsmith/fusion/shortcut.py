"""The shortcut: a model's quick encoder alone scores the photos that leave it in little doubt."""

from dataclasses import dataclass

import numpy as np

from tagsmith.learning.steps.calibration import Calibration
from tagsmith.learning.steps.step import Array, Step, unit_rows


@dataclass(frozen=True)
class Shortcut(Step):
    """From the vectors of a bundle's last encoder to probabilities."""

    mean: Array
    views: Array
    """The column at which each view starts."""
    weights: Array
    bias: Array
    knots: Array
    slopes: Array
    curve_bias: Array
    rarity: Array
    """For each word, what a mistake on one photo counts."""
    whitening: Array
    limits: Array
    """The most doubt, and the most novelty, of a photo that takes the shortcut."""

    def __call__(self, x: Array) -> Array:
        scores = unit_views(x - self.mean, self.views) @ self.weights + self.bias
        return Calibration(self.knots, self.slopes, self.curve_bias)(scores)

    def is_sure(self, x: np.ndarray) -> np.ndarray:
        most_doubt, most_novelty = self.limits
        is_usual = novelty(x - self.mean, self.whitening) <= most_novelty
        return np.asarray(is_usual & (doubt(self(x), self.rarity) <= most_doubt))


def unit_views(x: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.hstack([unit_rows(view) for view in np.split(x, starts[1:], axis=1)])


def doubt(p: np.ndarray, rarity: np.ndarray) -> np.ndarray:
    """A word that is missed costs more average precision than one that is given in error."""
    return np.asarray((p * (1 - p) ** 2) @ rarity)


def novelty(centred: np.ndarray, whitening: np.ndarray) -> np.ndarray:
    """How unlike the training photos each is. Of a new kind, a regression is sure without cause."""
    whitened = unit_rows(centred[:, : len(whitening)]) @ whitening
    return np.asarray(np.vecdot(whitened, whitened))
