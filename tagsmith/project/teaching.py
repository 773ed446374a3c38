"""A project held in memory, so that a question follows an answer at once."""

from pathlib import Path

import numpy as np
import pandas as pd

from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.manifest import Manifest
from tagsmith.fusion.live import LiveFusion
from tagsmith.fusion.method import method
from tagsmith.fusion.questions import questions
from tagsmith.labels.answers import Answer
from tagsmith.labels.vocabulary import Spelling
from tagsmith.learning.cells import Cells
from tagsmith.project.extracting import features_of, first_encoder
from tagsmith.project.training import task_of
from tagsmith.project.workspace import Workspace


def live_fusion(space: Workspace, photos: Manifest, first: Encoder) -> LiveFusion:
    features = features_of(space, photos, space.preset, first)
    fusion = method(task_of(space, "fusion", space.preset, photos, features))
    return LiveFusion(fusion, features.matrix, Cells.of_photos(photos), photos.groups)


class Teaching:
    """Test photos are never asked about, since nothing may learn from them."""

    def __init__(self, space: Workspace, manifest: Manifest, word: str) -> None:
        """`word` may be new to the project."""
        self.space, self._state = space, space.state_of_labels()
        self._spelling = Spelling.among(
            manifest.vocabulary, manifest.places, space.settings.synonyms
        )
        if not (word := self._spelling(typed := word)):
            raise TagsmithError(f"`synonyms` in params.yaml drops the word {typed!r}")
        photos = manifest.only("train", "val")
        photos = photos if word in photos.vocabulary else photos.with_word(word)
        self._model = live_fusion(space, photos, first_encoder(space, manifest, space.preset))
        self._photos, self._rows = photos, pd.Series(np.arange(len(photos)), photos.hashes)

    def covers(self, word: str) -> bool:
        """Whether it has the word, and nothing was changed behind its back."""
        return (
            self._state == self.space.state_of_labels()
            and self._spelling(word) in self._photos.vocabulary
        )

    def questions(self, word: str, count: int) -> list[Path]:
        rows = questions(self._model, self._column(word), count)
        return [self.space.images.resolve() / p for p in self._photos.images["path"].iloc[rows]]

    def learn(self, word: str, saved: list[Answer]) -> bool:
        """Whether it could. What lay under an answer that is taken back is only in the files."""
        if any(answer.applies is None or answer.photo not in self._rows for answer in saved):
            return False
        answers = {row: bool(a.applies) for a in saved for row in self._rows[[a.photo]]}
        if not np.isin(list(answers), self._model.rows).all():
            return False
        self._model.answer(self._column(word), answers)
        self._state = self.space.state_of_labels()
        return True

    def _column(self, word: str) -> int:
        return self._photos.vocabulary.index(self._spelling(word))
