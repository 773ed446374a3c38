"""Running the search for fusion's choices on a sample of the labelled photos."""

from dataclasses import replace
from functools import cache, lru_cache

import numpy as np

from tagsmith.core.metrics import UNKNOWN
from tagsmith.fusion.kernel_ridge import KernelRidge, Solver
from tagsmith.fusion.kernels import ExactKernel
from tagsmith.fusion.lesson import Lesson
from tagsmith.fusion.search import Choices, alternatives, search
from tagsmith.fusion.step import compete, name_prior
from tagsmith.fusion.views import sharpened
from tagsmith.learning.omissions import omission_rate

SEARCH_IMAGES = 2000
MOST_OMITTED = 0.15
"""With keywords more sparing than this, a search would favour what is listed over what is true."""
UNSEARCHED = Choices(views="patches", sharpness=1.0, ridge=0.2, match_weight=0.04, competition=0.0)
"""For projects whose labels are too sparse, or too biased, to choose by."""


def sample_of(rows: np.ndarray) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(rows)[:SEARCH_IMAGES])


def tuned(lesson: Lesson) -> Choices:
    views, evidence, cells = lesson.views, lesson.evidence, lesson.evidence.cells
    # To compare two rankings, what was left off can count as no.
    Y = np.where(cells.left_off & evidence.routes.keywords, np.int8(0), cells.Y)
    words = evidence.routes.labels | evidence.routes.keywords
    if not words.any():
        return UNSEARCHED
    sample = sample_of(np.flatnonzero((Y[:, words] != UNKNOWN).any(axis=1)))
    Y, groups, named = Y[sample][:, words], evidence.groups[sample], evidence.named[words]
    match = evidence.match[sample][:, words] * named
    prior, cosines = name_prior(match) * named, views.cosines(lesson.X, lesson.rows[sample])

    @lru_cache(maxsize=1)
    def regression(choices: Choices) -> KernelRidge:
        blended = np.tensordot(choices.shares(views.widths), cosines, axes=1)
        kernel = ExactKernel(sharpened(blended, choices.sharpness))
        return KernelRidge(Solver(kernel, choices.ridge), Y != UNKNOWN)

    @cache
    def learned(choices: Choices) -> np.ndarray:
        ridge, guess = regression(replace(choices, prior_weight=0)), choices.prior_weight * prior
        return ridge.fit((Y == 1) - guess, groups)[1] + guess

    def held_out(choices: Choices) -> np.ndarray:
        scores = learned(replace(choices, match_weight=0, competition=0))
        return compete(scores + choices.match_weight * match, choices.competition)

    # With few images the search can tell little apart, and the names deserve more trust.
    start = Choices(match_weight=round(min(0.25, 25 / len(Y)), 2))
    if evidence.routes.keywords.any():
        omitted = omission_rate(held_out(start), cells[sample][:, words])
        if omitted > MOST_OMITTED:
            return UNSEARCHED
    return search(start, alternatives(views.widths, named.any()), held_out, Y)
