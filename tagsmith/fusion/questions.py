"""Choosing the photos whose answers teach most, and refitting a word after each answer."""

from collections.abc import Mapping

import numpy as np

from tagsmith.fusion import guesses
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.fusion.evidence import Evidence
from tagsmith.fusion.label_names import meaningful
from tagsmith.fusion.regression import SPARSE_RIDGE
from tagsmith.fusion.tuning import tuned
from tagsmith.learning.cells import FEW, Cells

BOUNDARY = 0.45
CANDIDATES = 400
NEAR_DUPLICATE = 0.95
"""The cosine from which two photos would get the same answer."""
CHECK_EVERY = 8
"""One question in so many is drawn by lot, so that estimates see more than the boundary."""
ENOUGH_FOUND = 3
MOST_REMEMBERED = 200
FLOOR = 0.15


class Questions:
    """A word is refitted by the code that `FusionTagger.fit` runs. Rows are those of X."""

    def __init__(
        self, model: FusionTagger, X: np.ndarray, cells: Cells, groups: np.ndarray | None = None
    ) -> None:
        lesson = model.lesson(X, cells, groups)
        self.rows = lesson.rows
        """The photos that can be asked and told about: of a large collection, a sample."""
        self._regression = lesson.regression(model.choices or tuned(lesson))[0]
        self._has_names, self._evidence = model.names is not None, lesson.evidence
        self._scores: dict[int, np.ndarray] = {}
        self._keyword_guesses: np.ndarray | None = None

    def questions(self, word: int, count: int) -> np.ndarray:
        """The rows most worth asking about, best first. Fewer than `count` if photos run out."""
        cells, groups, scores = (
            self._evidence.cells[:, word],
            self._evidence.groups,
            self.scores(word),
        )
        random = np.random.default_rng([word, cells.known.sum()])
        free = random.permutation(np.flatnonzero(~np.isin(groups, groups[cells.known])))
        if not len(free):  # only near-copies of known photos are left
            free = random.permutation(np.flatnonzero(~cells.known))
        doubt = np.abs(scores - BOUNDARY)
        if cells.yes.sum() < ENOUGH_FOUND:
            # A rare word's first examples are its best matches, wherever the boundary seems to be.
            doubt[free[np.argsort(-scores[free])[:ENOUGH_FOUND]]] = 0
            if cells.no.sum() >= FEW:
                doubt = scores[free].max(initial=0) - scores
        by_doubt = free[np.argsort(doubt[free], kind="stable")[: max(CANDIDATES, 4 * count)]]
        lots = np.sqrt(np.clip(scores[free], 0.02, 1)) / random.standard_exponential(len(free))
        by_lot = free[np.argsort(-lots)[:count]]
        asked = random.permutation(np.flatnonzero(cells.answered))[:MOST_REMEMBERED]
        return self.rows[self._varied(by_doubt, by_lot, doubt, count, asked)]

    def answer(self, word: int, answers: Mapping[int, bool]) -> None:
        """Each row is one of `rows`."""
        cells, places = self._evidence.cells, np.searchsorted(self.rows, list(answers))
        cells.Y[places, word] = list(answers.values())
        cells.answered[places, word], cells.corrected[places, word] = True, False
        self._scores.pop(word, None)

    def scores(self, word: int) -> np.ndarray:
        """Held out, for each of `rows`."""
        if word not in self._scores:
            self._scores[word] = self._regression.fit(*self._guessed(word))[1][:, 0]
        return self._scores[word]

    def _guessed(self, word: int) -> tuple[Evidence, np.ndarray]:
        every, words = self._evidence, np.array([word])
        if self._has_names and not every.routes.labels[word]:
            every.named[word] = meaningful(every.match, every.cells[:, :])[word]
        from_names = guesses.from_names(every)
        own = self._regression.rerouted(every.of_words(words), from_names[:, words])
        if not own.routes.keywords[0]:
            return own, self._regression.guess(own, from_names[:, words])
        if self._keyword_guesses is None:  # all keywords tell how sparing people were
            routed = self._regression.rerouted(every, from_names)
            self._keyword_guesses = self._regression.guess(routed, from_names)
        return own, self._keyword_guesses[:, words]

    def _varied(
        self,
        by_doubt: np.ndarray,
        by_lot: np.ndarray,
        doubt: np.ndarray,
        count: int,
        asked: np.ndarray,
    ) -> np.ndarray:
        """Take photos in turn. Each makes those like it less urgent, as its answer will."""
        pool, groups = np.concatenate([by_doubt, by_lot]), self._evidence.groups
        kernel = self._regression.kernel
        covariance, to_asked = kernel.between(pool, pool), kernel.between(asked, pool)
        scale = np.sqrt(covariance.diagonal())
        likeness = covariance / scale / scale[:, None]
        among_asked = kernel.between(asked, asked) + SPARSE_RIDGE * np.eye(len(asked))
        covariance = covariance - to_asked.T @ np.linalg.solve(among_asked, to_asked)
        duplicate = np.exp(self._regression.choices.sharpness * (NEAR_DUPLICATE - 1))
        variance, free = covariance.diagonal().copy(), np.ones(len(pool), bool)
        explained = np.zeros((min(count, len(pool)), len(pool)))
        chosen: list[int] = []
        while len(chosen) < count and free.any():
            turn, drawn = len(chosen), np.flatnonzero(free[len(by_doubt) :])
            if turn % CHECK_EVERY == CHECK_EVERY - 1 and len(drawn):
                best = len(by_doubt) + drawn[0]
            else:
                best = np.where(free, (doubt[pool] + FLOOR) / np.sqrt(variance), np.inf).argmin()
            chosen.append(pool[best])
            free &= (groups[pool] != groups[pool[best]]) & (likeness[best] < duplicate)
            new = covariance[best] - explained[:turn, best] @ explained[:turn]
            explained[turn] = new / np.sqrt(variance[best] + SPARSE_RIDGE)
            variance -= explained[turn] ** 2
        return np.array(chosen, int)
