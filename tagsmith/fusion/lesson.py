"""What fusion sets out before it learns: the photos, the evidence, and what the names say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tagsmith.fusion.evidence import Evidence, Routes
from tagsmith.fusion.label_names import NameMatcher, meaningful, similarities
from tagsmith.fusion.regression import Regression
from tagsmith.fusion.sampling import landmark_rows, learning_rows
from tagsmith.fusion.search import Choices
from tagsmith.fusion.step import Fusion
from tagsmith.fusion.views import Views
from tagsmith.learning.cells import Cells


@dataclass(frozen=True)
class Lesson:
    X: np.ndarray
    rows: np.ndarray
    """The photos that are learned from. `evidence` and `landmarks` number only these."""
    evidence: Evidence
    landmarks: np.ndarray
    matcher: NameMatcher
    views: Views

    @classmethod
    def of(
        cls,
        X: np.ndarray,
        cells: Cells,
        groups: np.ndarray | None,
        views: list[list[int]] | None,
        names: np.ndarray | None,
        names_start: int,
        max_landmarks: int,
    ) -> Self:
        groups = np.arange(len(X)) if groups is None else np.unique(groups, return_inverse=True)[1]
        similarity = similarities(X, names, names_start, cells.Y.shape[1])
        matcher = NameMatcher.fit(similarity, names, names_start)
        rows = learning_rows(cells, groups, None if names is None else similarity, max_landmarks)
        cells, match = cells[rows], matcher(X, rows)
        named = meaningful(match, cells) & (names is not None)
        routes = Routes.of(cells, named)
        evidence = Evidence(cells, groups[rows], similarity[rows], match, named, routes)
        landmarks = landmark_rows(cells.Y, max_landmarks)
        return cls(X, rows, evidence, landmarks, matcher, Views.of(X, views))

    def regression(self, choices: Choices) -> tuple[Regression, np.ndarray]:
        """An unsolved regression, and its blended landmarks."""
        kernel, points = self.views.kernel(self.X, self.rows, self.landmarks, choices)
        marked = np.isin(np.arange(len(self.rows)), self.landmarks)
        return Regression(kernel, marked, choices), points

    def step(
        self,
        choices: Choices,
        points: np.ndarray,
        coefficients: np.ndarray,
        name_weights: tuple[np.ndarray, np.ndarray],
        words: Sequence[int] | slice = slice(None),
    ) -> Fusion:
        views, matcher = self.views, self.matcher
        return Fusion(
            *(views.mean, views.membership, choices.shares(views.widths), points),
            np.array([choices.sharpness], np.float32),
            coefficients,
            *(matcher.columns, matcher.names[:, words], matcher.offsets[words]),
            *name_weights,
            np.array([choices.competition], np.float32),
        )
