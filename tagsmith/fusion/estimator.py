"""Fusion, the default tagger: frozen embeddings, label names and kernel ridge regression.

A label's name gives each image a prior score. Kernel ridge regression then learns how the user's
labels differ from that prior, so a word works with no example and improves with every one. Its
held-out predictions come in closed form, and everything else is fitted on those: the choices,
the calibration, and whether label correlations help. docs/fusion.md has the details.
"""

from dataclasses import asdict, dataclass, replace
from functools import cache, lru_cache
from typing import Any, Self

import numpy as np
from sklearn.base import clone

from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN
from tagsmith.fusion import correlations
from tagsmith.fusion.kernel_ridge import KernelRidge
from tagsmith.fusion.kernels import ExactKernel
from tagsmith.fusion.label_names import NameMatcher, meaningful
from tagsmith.fusion.search import Choices, alternatives, search
from tagsmith.fusion.step import Fusion, compete, name_prior
from tagsmith.fusion.views import Views, sharpened
from tagsmith.learning.calibration import Calibrator
from tagsmith.learning.crossfit import cross_fitted
from tagsmith.learning.method import Method

SEARCH_IMAGES = 2000


class FusionTagger(Method):
    """`views` lists each backbone's view widths. `names` holds an embedding of each label's name,
    in the space of X's columns from `names_start`. With `choices`, there is no search.

    After `fit`, `held_out_` has probabilities for the training images, each from a regression
    that saw nothing of its group.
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

    def fit(self, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None = None) -> Self:
        X, Y = self._checked(X, y)
        groups = np.arange(len(X)) if groups is None else np.asarray(groups)
        counts = (Y == 1).sum(axis=0)
        matcher = NameMatcher.fit(X, self.names, self.names_start, Y.shape[1])
        match = matcher(X)
        named = meaningful(match, Y) & (self.names is not None)
        data, views = _Data(Y, groups, match, named, counts == 0), Views.of(X, self.views)
        sample = np.sort(np.random.default_rng(0).permutation(len(X))[:SEARCH_IMAGES])
        choices = self.choices or _search(data.only(sample), views.cosines(X, sample), views.widths)

        landmarks = _landmarks(Y, self.max_landmarks)
        kernel, points = views.kernel(X, np.arange(len(X)), landmarks, choices)
        ridge = KernelRidge(kernel, data.known, choices.ridge)
        scores = _held_out(data, ridge, choices)
        step = Fusion(
            *(views.mean, views.membership, choices.shares(views.widths), points),
            np.array([choices.sharpness], np.float32),
            kernel.coefficients(ridge.weights(data.targets(choices)[0])),
            *(matcher.columns, matcher.names, matcher.offsets),
            *data.name_weights(choices),
            np.array([choices.competition], np.float32),
        )
        del kernel, ridge
        # No image is known to lack a word that nobody has used yet.
        known = np.where(data.unseen, np.int8(UNKNOWN), Y)
        calibrator = Calibrator(counts).fit(scores, known)
        self.steps_, p = [step, *calibrator.steps_], calibrator.predict_proba(scores)

        self.correlation_gains_: dict[str, float] = {}
        if self.try_correlations and not self.choices:
            trial = p[sample], known[sample], groups[sample]
            best, self.correlation_gains_ = correlations.best_model(*trial)
            choices = replace(choices, correlations=best)
        if choices.correlations not in correlations.usable(known):
            choices = replace(choices, correlations="none")
        for method in correlations.MODELS[choices.correlations]:
            self.steps_ += clone(method).fit(p, known).steps_
            p = cross_fitted(method, p, known, groups, count=3)
        self.choices_, self.held_out_, self.named_ = choices, p, named
        return self

    def fit_photos(self, X: np.ndarray, photos: Manifest) -> Self:
        return self.fit(X, photos.targets(), photos.groups)

    def settled(self) -> Self:
        return clone(self).set_params(choices=self.choices_)

    def details(self) -> dict[str, Any]:
        searched = {} if self.choices else {"correlation_gains": self.correlation_gains_}
        return {
            "choices": asdict(self.choices_),
            **searched,
            "label_names_used": int(self.named_.sum()),
        }


@dataclass(frozen=True)
class _Data:
    Y: np.ndarray
    groups: np.ndarray
    match: np.ndarray
    named: np.ndarray
    """The labels whose names are used."""
    unseen: np.ndarray
    """The labels with no example."""

    def only(self, rows: np.ndarray) -> "_Data":
        parts = {name: getattr(self, name)[rows] for name in ("Y", "groups", "match")}
        return replace(self, **parts)

    def name_weights(self, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
        """A label with no example has only its name, whatever suits the others."""
        weights = (
            self.named * np.where(self.unseen, getattr(Choices, name), getattr(choices, name))
            for name in ("prior_weight", "match_weight")
        )
        prior, match = (weight.astype(np.float32) for weight in weights)
        return prior, match

    @property
    def known(self) -> np.ndarray:
        return (self.Y != UNKNOWN) & ~self.unseen

    def targets(self, choices: Choices) -> tuple[np.ndarray, np.ndarray]:
        """What the regression has to learn, and what the names add to it."""
        prior_weights, match_weights = self.name_weights(choices)
        prior = prior_weights * name_prior(self.match)
        return (self.Y == 1) - prior, prior + match_weights * self.match


def _held_out(data: _Data, ridge: KernelRidge, choices: Choices) -> np.ndarray:
    targets, from_names = data.targets(choices)
    return compete(ridge.held_out(targets, data.groups) + from_names, choices.competition)


def _search(data: _Data, cosines: np.ndarray, widths: list[list[int]]) -> Choices:
    @lru_cache(maxsize=1)
    def regression(choices: Choices) -> KernelRidge:
        blended = np.tensordot(choices.shares(widths), cosines, axes=1)
        kernel = ExactKernel(sharpened(blended, choices.sharpness))
        return KernelRidge(kernel, data.known, choices.ridge)

    @cache
    def learned(choices: Choices) -> np.ndarray:
        ridge = regression(replace(choices, prior_weight=0))
        return ridge.held_out(data.targets(choices)[0], data.groups)

    def held_out(choices: Choices) -> np.ndarray:
        scores = learned(replace(choices, match_weight=0, competition=0))
        return compete(scores + data.targets(choices)[1], choices.competition)

    # With few images the search can tell little apart, and the names deserve more trust.
    start = Choices(match_weight=round(min(0.25, 25 / len(data.Y)), 2))
    return search(start, alternatives(widths, any(data.named)), held_out, data.Y)


def _landmarks(Y: np.ndarray, count: int) -> np.ndarray:
    """A random sample that favours rare labels, which would otherwise have no landmark near."""
    true = Y == 1
    rarity = true @ (1 / true.sum(axis=0, dtype=np.float32).clip(min=1)) + 1 / len(Y)
    keys = np.random.default_rng(0).standard_exponential(len(Y)) / rarity
    return np.sort(np.argsort(keys)[:count])
