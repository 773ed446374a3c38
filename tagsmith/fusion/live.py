"""Fusion held open, so that an answer refits its one word in milliseconds.

It runs the code that `FusionTagger.fit` runs, but for what ties the words to each other: their
competition, their shared calibration and their correlations.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tagsmith.fusion import guesses
from tagsmith.fusion.curves import fit_curves
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.fusion.evidence import Evidence
from tagsmith.fusion.label_names import meaningful
from tagsmith.fusion.regression import Learned, name_weights
from tagsmith.fusion.tuning import tuned
from tagsmith.fusion.withholding import withheld
from tagsmith.learning.cells import Cells
from tagsmith.learning.steps.calibration import Calibration


@dataclass(frozen=True)
class WordFit:
    held_out: np.ndarray
    """A probability for each of the model's rows."""
    curve: Calibration
    withheld: str | None


@dataclass(frozen=True)
class _Solution:
    evidence: Evidence
    learned: Learned


class LiveFusion:
    def __init__(
        self, model: FusionTagger, X: np.ndarray, cells: Cells, groups: np.ndarray | None = None
    ) -> None:
        self._lesson = model.lesson(X, cells, groups)
        self.rows, self.evidence = self._lesson.rows, self._lesson.evidence
        """Of X, the photos that it can be asked and told about: of a large collection, a sample."""
        choices = replace(model.choices or tuned(self._lesson), competition=0)
        self.regression, self._points = self._lesson.regression(choices)
        self._has_names = model.names is not None
        self._solutions: dict[int, _Solution] = {}
        self._fits: dict[int, WordFit] = {}

    def answer(
        self, word: int, answers: Mapping[int, bool | None], correction: bool = False
    ) -> None:
        """Each row is one of `rows`. None makes a cell unknown."""
        for row, applies in answers.items():
            place = int(np.searchsorted(self.rows, row))
            self.evidence.cells.answer(place, word, applies, correction)
        self._solutions.pop(word, None)
        self._fits.pop(word, None)

    def scores(self, word: int) -> np.ndarray:
        """For each of `rows`, and held out where its cell is unknown."""
        return self._solved(word).learned.scores[:, 0]

    def fitted(self, word: int) -> WordFit:
        if word not in self._fits:
            own, learned = self._solved(word).evidence, self._solved(word).learned
            if own.routes.keywords[0]:
                scores = learned.scores + self._keywords[1][:, [word]]
            else:
                scores = self.regression.without_echoes(own, self._from_names()[:, [word]], learned)
            curve = fit_curves(scores, own, learned.guesses)
            self._fits[word] = WordFit(curve(scores)[:, 0], curve, withheld(scores, own).get(0))
        return self._fits[word]

    def predict(self, X: np.ndarray, words: list[int]) -> np.ndarray:
        """Probabilities for other photos."""
        solutions, choices = list(map(self._solved, words)), self.regression.choices
        weights = np.hstack([solution.learned.weights for solution in solutions])
        prior, match = np.hstack(
            [name_weights(solution.evidence, choices) for solution in solutions]
        )
        coefficients = self.regression.kernel.coefficients(weights)
        scores = self._lesson.step(choices, self._points, coefficients, (prior, match), words)(X)
        return np.hstack([self.fitted(word).curve(scores[:, [k]]) for k, word in enumerate(words)])

    def _solved(self, word: int) -> _Solution:
        if word not in self._solutions:
            every, words = self.evidence, np.array([word])
            if self._has_names and not every.routes.labels[word]:
                every.named[word] = meaningful(every.match, every.cells)[word]
            from_names = self._from_names()[:, words]
            own = self.regression.rerouted(every.of_words(words), from_names)
            by_keywords = own.routes.keywords[0]
            guessed = (
                self._keywords[0][:, words]
                if by_keywords
                else self.regression.guess(own, from_names)
            )
            self._solutions[word] = _Solution(
                own, Learned(*self.regression.fit(own, guessed), guessed)
            )
        return self._solutions[word]

    def _from_names(self) -> np.ndarray:
        return guesses.from_names(self.evidence)

    @cached_property
    def _keywords(self) -> tuple[np.ndarray, np.ndarray]:
        """Guesses, and what takes their echoes out of the scores. All keywords shape them."""
        from_names = self._from_names()
        evidence = self.regression.rerouted(self.evidence, from_names)
        guessed = self.regression.guess(evidence, from_names)
        learned = Learned(*self.regression.fit(evidence, guessed), guessed)
        return guessed, self.regression.without_echoes(
            evidence, from_names, learned
        ) - learned.scores
