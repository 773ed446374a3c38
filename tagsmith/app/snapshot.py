"""The project as it was last read, with a live model, and with the answers given since."""

import shutil
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from tagsmith.app.archive import Archive
from tagsmith.app.embedder import EARLY_GUIDE_PHOTOS
from tagsmith.core.bundle import WordRecord
from tagsmith.core.manifest import Manifest
from tagsmith.datasets.preparation import build_manifest
from tagsmith.encoders import text
from tagsmith.evaluation.audit import suspects
from tagsmith.fusion.questions import questions
from tagsmith.fusion.sampling import learning_rows
from tagsmith.labels.answers import Answer
from tagsmith.labels.vocabulary import Spelling
from tagsmith.learning.cells import Cells
from tagsmith.learning.omissions import omission_rate
from tagsmith.learning.tradeoff import Tradeoff
from tagsmith.project.extracting import features_of, first_encoder
from tagsmith.project.reading import read_collection
from tagsmith.project.teaching import live_fusion
from tagsmith.project.workspace import Workspace

SAMPLE, MOST_LABELLED = 5000, 15_000
UNSURE = 0.2


@dataclass(frozen=True)
class Standing:
    """How a word is doing."""

    word: str
    record: WordRecord
    threshold: float
    count: int
    """About how many photos would get it."""
    unsure: int
    """How many of the photos that could be asked about lie near its threshold."""
    best: list[int]
    """The rows of its likeliest photos."""


class Snapshot:
    """Rows are those of `photos`, which has each picture once. Words are numbered as there."""

    def __init__(self, space: Workspace, archive: Archive) -> None:
        self.space, self.archive, self.is_complete = space, archive, archive.is_complete
        self.photos = photos = _read(space, archive)
        self.words, self.identities = photos.vocabulary, photos.hashes
        self.row_of = {identity: row for row, identity in enumerate(self.identities)}
        self.summary_rows, self.cells = archive.rows(self.identities), Cells.of_photos(photos)
        self.spelling = Spelling.among(self.words, photos.places, space.settings.synonyms)
        self._encoder = first_encoder(
            space, _seen_by_guide(photos, archive, self.is_complete), space.preset
        )
        self._standings: dict[int, Standing] = {}
        self.sample, self._omission = np.zeros(0, int), 1.0
        """The rows that the model has learned from."""
        if self.words:
            rows = self._choose_sample()
            self._model = live_fusion(space, photos.at(rows), self._encoder)
            self.sample = rows[self._model.rows]
            self._omission = omission_rate(self._held_out(), self.cells[self.sample])

    @property
    def reads_text(self) -> bool:
        return text.reads_text(self._encoder)

    def meaning_of(self, texts: list[str]) -> np.ndarray:
        return text.meanings_for(
            self._encoder, texts, self.space.extractor(self.space.preset).weights
        )

    def likeness(self, vectors: np.ndarray) -> np.ndarray:
        """Of each photo's summary to one vector, or to each of several."""
        return np.asarray(self.archive.summaries @ vectors.T)[self.summary_rows]

    def summaries(self, rows: np.ndarray) -> np.ndarray:
        return self.archive.summaries[self.summary_rows[rows]]

    def number_of(self, word: str) -> int | None:
        return self.words.index(word) if (word := self.spelling(word)) in self.words else None

    def standing(self, word: int) -> Standing:
        if word not in self._standings:
            fit, cells = self._model.fitted(word), self.cells[self.sample, word]
            tradeoff = Tradeoff(fit.held_out, cells, self._omission, fit.withheld)
            record = tradeoff.record(self.photos.word_targets.get(self.words[word]))
            threshold = record.threshold
            p, unknown = self.in_sample(word), ~cells.known
            share = np.mean(p[unknown] >= threshold) if unknown.any() else 0
            every = self.cells[:, word]
            best = np.argsort(-p - fit.held_out)[:4]
            self._standings[word] = Standing(
                self.words[word],
                record,
                threshold,
                count=int(every.yes.sum() + share * np.sum(~every.known)),
                unsure=int(np.sum(unknown & (np.abs(p - 0.5) < 0.5 - UNSURE))),
                best=self.sample[best[p[best] >= min(threshold, 1)]].tolist(),
            )
        return self._standings[word]

    def in_sample(self, word: int) -> np.ndarray:
        """Probabilities, where what is known counts as certain."""
        cells = self.cells[self.sample, word]
        return np.where(cells.known, cells.yes, self._model.fitted(word).held_out)

    def guesses(self, rows: np.ndarray, words: list[int]) -> np.ndarray:
        """The model's probabilities, rows x words."""
        p, inside = np.zeros((len(rows), len(words))), np.isin(rows, self.sample)
        places = np.searchsorted(self.sample, rows[inside])
        for k, word in enumerate(words):
            p[inside, k] = self._model.fitted(word).held_out[places]
        if words and not inside.all():
            others = self.photos.at(rows[~inside])
            p[~inside] = self._model.predict(
                features_of(self.space, others, self.space.preset, self._encoder).matrix, words
            )
        return p

    def questions(self, word: int, count: int, skipped: set[str]) -> np.ndarray:
        rows = [self.row_of[identity] for identity in skipped if identity in self.row_of]
        places = self._model.rows[np.isin(self.sample, rows)]
        asked = questions(self._model, word, count, places.tolist())
        return self.sample[np.searchsorted(self._model.rows, asked)]

    def learn(self, answers: list[Answer]) -> bool:
        """Whether that is all that reading the files again would have brought."""
        whole = True
        for answer in answers:
            row, word = self.row_of.get(answer.photo), self.number_of(answer.word)
            if row is None or word is None:
                whole = False
                continue
            self.cells.answer(row, word, answer.applies, answer.correction)
            self._standings.pop(word, None)
            for place in self._model.rows[self.sample == row]:
                self._model.answer(word, {place: answer.applies}, answer.correction)
            whole &= answer.applies is not None and row in self.sample
        return whole

    def doubts(self) -> list[tuple[int, int]]:
        """The rows and words of labels that may be wrong or missing, and are not answered yet."""
        return [cell for cell in self._doubts if not self.cells.answered[cell]]

    @cached_property
    def _doubts(self) -> list[tuple[int, int]]:
        if not self.words:
            return []
        rows, words, _ = suspects(self.cells[self.sample], self._held_out())
        cells = zip(self.sample[rows].tolist(), words.tolist(), strict=True)
        return [(row, word) for row, word in cells if not self._model.fitted(word).withheld]

    def _held_out(self) -> np.ndarray:
        return np.column_stack(
            [self._model.fitted(word).held_out for word in range(len(self.words))]
        )

    def _choose_sample(self) -> np.ndarray:
        """As training does, but with a limit on labelled photos, so that the page stays quick."""
        rows = np.flatnonzero(self.photos.rows_in("train", "val"))
        cells = self.cells[rows]
        labelled = (cells.known | cells.keyworded).any(axis=1) & ~cells.answered.any(axis=1)
        dropped = np.random.default_rng(0).permutation(rows[labelled])[MOST_LABELLED:]
        rows = np.setdiff1d(rows, dropped)
        similarity = (
            self.likeness(self.meaning_of(self.photos.meanings))[rows] if self.reads_text else None
        )
        return rows[learning_rows(self.cells[rows], self.photos.groups[rows], similarity, SAMPLE)]


def _seen_by_guide(photos: Manifest, archive: Archive, is_complete: bool) -> Manifest:
    early = list(archive.paths)[:EARLY_GUIDE_PHOTOS]
    return photos if is_complete else photos.where(photos.images["hash"].isin(early).to_numpy())


def _read(space: Workspace, archive: Archive) -> Manifest:
    space.require_images()
    if archive.is_complete:
        photos = build_manifest(read_collection(space), space.settings, space.ledger)
    else:
        with tempfile.TemporaryDirectory() as scratch:  # part of an archive must settle no split
            if space.ledger.exists():
                shutil.copy(space.ledger, scratch)
            collection = read_collection(space, only=set(archive.identities))
            photos = build_manifest(collection, space.settings, Path(scratch, space.ledger.name))
    hashes = photos.images["hash"]
    return photos.where((hashes.isin(set(archive.paths)) & ~hashes.duplicated()).to_numpy())
