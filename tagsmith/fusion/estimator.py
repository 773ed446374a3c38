"""Fusion, the default tagger: frozen embeddings, label names and kernel ridge regression.

A word's name, examples or keywords give a guess for every photo, labelled or not. Kernel ridge
regression learns from the guesses and from what is known, so a word works with no example and
improves with every one. Everything else is fitted on held-out predictions: the choices, the
calibration, and whether label correlations help. docs/fusion.md has the details.
"""

from dataclasses import asdict, replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN
from tagsmith.fusion import correlations, guesses
from tagsmith.fusion.curves import fit_curves
from tagsmith.fusion.evidence import Evidence
from tagsmith.fusion.lesson import Lesson
from tagsmith.fusion.regression import name_weights
from tagsmith.fusion.search import Choices
from tagsmith.fusion.step import compete
from tagsmith.fusion.tuning import sample_of, tuned
from tagsmith.fusion.withholding import withheld
from tagsmith.learning.cells import Cells
from tagsmith.learning.crossfit import cross_fitted
from tagsmith.learning.method import Method
from tagsmith.learning.steps.step import run_steps

ROWS_AT_ONCE = 1000


class FusionTagger(Method):
    """`views` lists each backbone's view widths. `names` holds an embedding of each label's name,
    in the space of X's columns from `names_start`. With `choices`, there is no search.

    After `fit`, `held_out_` has the probability that each word truly applies to each photo, from
    a regression that saw no label of the photo's group. `withheld_` maps each word that could not
    be learned to the reason.
    """

    def __init__(
        self,
        views: list[list[int]] | None = None,
        names: np.ndarray | None = None,
        names_start: int = 0,
        try_correlations: bool = True,
        max_landmarks: int = 5000,
        choices: Choices | None = None,
    ) -> None:
        self.views = views
        self.names = names
        self.names_start = names_start
        self.try_correlations = try_correlations
        self.max_landmarks = max_landmarks
        self.choices = choices

    def fit(
        self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None, **marks: np.ndarray
    ) -> Self:
        """X includes the unlabelled photos, whose rows of `y` are unknown.

        `marks` say how the cells came to be known: see `Cells`.
        """
        X, Y = self._checked(X, y)
        lesson = self.lesson(X, Cells.of(Y, **marks), groups)
        rows, self.choices_ = lesson.rows, self.choices or tuned(lesson)
        regression, points = lesson.regression(self.choices_)
        from_names = guesses.from_names(lesson.evidence)
        evidence = regression.rerouted(lesson.evidence, from_names)
        learned = regression.learn(evidence, from_names)
        coefficients = regression.kernel.coefficients(learned.weights)
        step = lesson.step(
            self.choices_, points, coefficients, name_weights(evidence, self.choices_)
        )
        del regression
        scores = compete(learned.scores, self.choices_.competition)
        curves = fit_curves(scores, evidence, learned.guesses)
        self.steps_, self.named_ = [step, curves], evidence.named
        self.withheld_ = withheld(scores, evidence)
        learned_from = self._add_correlations(curves(scores), evidence)

        self.held_out_ = np.empty(Y.shape, np.float32)
        self.held_out_[rows] = learned_from
        others = np.setdiff1d(np.arange(len(X)), rows)
        for start in range(0, len(others), ROWS_AT_ONCE):
            part = others[start : start + ROWS_AT_ONCE]
            self.held_out_[part] = run_steps(self.steps_, X[part])
        return self

    def fit_photos(self, X: np.ndarray, photos: Manifest) -> Self:
        marks = dict(vars(Cells.of_photos(photos)))
        return self.fit(X, marks.pop("Y"), photos.groups, **marks)

    def settled(self) -> Self:
        return clone(self).set_params(choices=self.choices_)

    def details(self) -> dict[str, Any]:
        searched = {} if self.choices else {"correlation_gains": self.correlation_gains_}
        return {
            "choices": asdict(self.choices_),
            **searched,
            "label_names_used": int(self.named_.sum()),
        }

    def lesson(self, X: np.ndarray, cells: Cells, groups: np.ndarray | None) -> Lesson:
        return Lesson.of(
            X, cells, groups, self.views, self.names, self.names_start, self.max_landmarks
        )

    def _add_correlations(self, p: np.ndarray, evidence: Evidence) -> np.ndarray:
        """Add the steps of a model of label correlations, if one helps, and return its output."""
        Y = np.where(evidence.routes.labels, evidence.cells.Y, np.int8(UNKNOWN))
        best = self.choices_.correlations
        self.correlation_gains_: dict[str, float] = {}
        if self.try_correlations and not self.choices:
            sample = sample_of(np.flatnonzero((Y != UNKNOWN).any(axis=1)))
            trial = p[sample], Y[sample], evidence.groups[sample]
            best, self.correlation_gains_ = correlations.best_model(*trial)
        best = best if best in correlations.usable(Y) else "none"
        self.choices_ = replace(self.choices_, correlations=best)
        for method in correlations.MODELS[best]:
            self.steps_ += clone(method).fit(p, Y).steps_
            p = cross_fitted(method, p, Y, evidence.groups, count=3)
        return p
