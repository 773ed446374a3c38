"""From evidence to scores: fit the guesses over all photos, then mend that with the fair cells."""

from dataclasses import dataclass, replace

import numpy as np

from tagsmith.fusion import guesses
from tagsmith.fusion.evidence import Evidence, Routes
from tagsmith.fusion.kernel_ridge import KernelRidge, Solver
from tagsmith.fusion.kernels import Kernel
from tagsmith.fusion.search import Choices
from tagsmith.fusion.step import name_prior
from tagsmith.learning.crossfit import folds

FADE = 3
ANCHORS = 32
SPARSE_RIDGE = 0.5
"""A few cells that mend a guess are trusted less than labels that stand alone."""
MATCH_BEFORE, MATCH_AFTER = 0.04, 0.04
"""A sparse word's name counts both before its cells mend the guess, and after."""


@dataclass(frozen=True)
class Learned:
    weights: np.ndarray
    scores: np.ndarray
    """Held out, and before words compete."""
    guesses: np.ndarray


def name_weights(evidence: Evidence, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
    """Each word's weight of its name's prior and of its match. The search knows no sparse word."""
    sparse = evidence.routes.sparse
    prior = np.where(sparse, 0, choices.prior_weight)
    match = np.where(sparse, MATCH_BEFORE + MATCH_AFTER, choices.match_weight)
    return (evidence.named * prior).astype(np.float32), (evidence.named * match).astype(np.float32)


class Regression:
    """`landmarks` marks the kernel's landmarks among its photos."""

    def __init__(self, kernel: Kernel, landmarks: np.ndarray, choices: Choices) -> None:
        self.kernel, self.landmarks, self.choices = kernel, landmarks, choices
        self._over_all = Solver(kernel, choices.ridge)
        self._over_labels = Solver(kernel, choices.ridge)

    def rerouted(self, evidence: Evidence, from_names: np.ndarray) -> Evidence:
        """Telling new keywords from those in use takes the kernel."""
        new = guesses.new_keywords(self.kernel, evidence, from_names)
        return replace(evidence, routes=Routes.of(evidence.cells, evidence.named, new))

    def learn(self, evidence: Evidence, from_names: np.ndarray) -> Learned:
        guessed = self.guess(evidence, from_names)
        learned = Learned(*self.fit(evidence, guessed), guessed)
        return replace(learned, scores=self.without_echoes(evidence, from_names, learned))

    def without_echoes(
        self, evidence: Evidence, from_names: np.ndarray, learned: Learned
    ) -> np.ndarray:
        """A guess echoes the cells that it was made from, which no closed form can take out."""
        scores = learned.scores.copy()
        routes, own = evidence.routes, evidence.cells.known & ~evidence.sampled
        words = np.flatnonzero(routes.keywords | routes.examples | routes.name & own.any(axis=0))
        if len(words):
            part = evidence.of_words(words)
            for hidden in _folds(part):
                rest = part.hiding(hidden)
                again = self.fit(part, self.guess(rest, from_names[:, words]), hidden)[1]
                scores[np.ix_(hidden, words)] = again[hidden]
        return scores

    def guess(self, evidence: Evidence, from_names: np.ndarray) -> np.ndarray:
        routes, guessed = evidence.routes, from_names * evidence.routes.name
        if len(words := np.flatnonzero(routes.examples)):
            guessed[:, words] = guesses.from_examples(self.kernel, evidence.of_words(words))
            guessed[:, words] *= FADE / (
                FADE + (evidence.sampled & evidence.cells.yes).sum(axis=0)[words]
            )
        if len(words := np.flatnonzero(routes.keywords)):
            part = evidence.of_words(words)
            guessed[:, words] = guesses.from_keywords(self._listing(part), part.cells)
        return guessed

    def fit(
        self, evidence: Evidence, guessed: np.ndarray, hidden: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Weights, and scores that hold each group out of the regressions."""
        cells, routes, groups = evidence.cells, evidence.routes, evidence.groups
        prior_weights, match_weights = name_weights(evidence, self.choices)
        prior = prior_weights * name_prior(evidence.match)
        told = cells.known & ~evidence.sampled & (cells.answered | cells.yes.any(axis=0))
        if hidden is not None:
            told[hidden] = False
        targets = np.where(told, cells.yes, guessed) - prior

        everywhere = np.broadcast_to(routes.keywords | routes.sparse, targets.shape)
        weights, scores = KernelRidge(self._over_all, everywhere).fit(targets, groups)
        scores += (
            prior + np.float32(MATCH_BEFORE) * (evidence.named & routes.sparse) * evidence.match
        )
        anchors = _anchors(scores, evidence)
        errors = np.where(anchors, 0, cells.yes - scores)
        for solver, known in (
            (self._over_labels, cells.known & routes.labels),
            (Solver(self.kernel, SPARSE_RIDGE), evidence.sampled | anchors),
        ):
            more, mended = KernelRidge(solver, known).fit(errors, groups)
            weights += more
            scores += mended
        after = np.where(routes.sparse, np.float32(MATCH_AFTER) * evidence.named, match_weights)
        return weights, scores + after * evidence.match

    def _listing(self, evidence: Evidence) -> np.ndarray:
        """How likely each word is to be listed on each photo, held out."""
        cells = evidence.cells
        rows = cells.keyworded.any(axis=1) | cells.known.all(axis=1)
        if not rows.all():
            # The keyworded photos may be of a few kinds only, so some that are like none join them.
            alike = guesses.from_examples(self.kernel, evidence).max(axis=1)
            rows |= (alike < 0.2) & ~cells.yes.any(axis=1)
        known = np.broadcast_to((rows & self.landmarks)[:, None], cells.Y.shape)
        ridge = KernelRidge(Solver(self.kernel, self.choices.ridge), known)
        prior = np.float32(Choices.prior_weight) * evidence.named * name_prior(evidence.match)
        scores = ridge.fit(cells.yes - prior, evidence.groups)[1]
        return scores + prior + MATCH_BEFORE * evidence.named * evidence.match


def _anchors(scores: np.ndarray, evidence: Evidence) -> np.ndarray:
    """Some unlikely photos of each word that is mended, whose scores are to stay as they are.

    Questions are all near the boundary, so a run of yeses would otherwise lift every photo.
    """
    anchors, unknown = np.zeros(scores.shape, bool), ~evidence.cells.known
    order = np.random.default_rng(0).permutation(len(scores))
    for word in np.flatnonzero(evidence.sampled.any(axis=0)):
        unlikely = (scores[:, word] < np.median(scores[:, word])) & unknown[:, word]
        anchors[order[unlikely[order]][:ANCHORS], word] = True
    return anchors


def _folds(evidence: Evidence) -> list[np.ndarray]:
    """Masks that between them cover each group that anyone has looked at."""
    cells, groups = evidence.cells, evidence.groups
    seen = np.unique(groups[(cells.known | cells.keyworded).any(axis=1)])
    return [np.isin(groups, seen[out]) for _, out in folds(seen)]
