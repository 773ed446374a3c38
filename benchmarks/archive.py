"""A benchmark's training photos as someone's archive, with a stand-in who knows their words."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from benchmarks.common import manifest_of
from tagsmith import Project, Tagger
from tagsmith.core.metrics import UNKNOWN

BATCH = 24


@dataclass(frozen=True)
class Archive:
    scratch: Path
    photos: list[Path]
    truth: np.ndarray
    words: list[str]
    new_photos: list[Path]
    """The benchmark's test photos, which no project sees."""
    new_truth: np.ndarray

    @classmethod
    def of(cls, dataset: str, scratch: Path, seed: int) -> Self:
        """The seed shuffles the photos' names, and with them every draw that a project makes."""
        manifest, raw = manifest_of(dataset), Path(f"data/{dataset}/raw").resolve()
        known, test = manifest.only("train", "val"), manifest.only("test")
        (folder := scratch.resolve() / "photos").mkdir()
        photos = [folder / f"{n}.jpg" for n in np.random.default_rng(seed).permutation(len(known))]
        for link, photo in zip(photos, known.paths(raw), strict=True):
            link.symlink_to(photo)
        words = manifest.vocabulary
        return cls(scratch, photos, known.targets(), words, test.paths(raw), test.targets())

    def with_codes(self) -> Self:
        return replace(self, words=[f"c{number}" for number in range(len(self.words))])

    def of_words(self, columns: list[int]) -> Self:
        words = [self.words[k] for k in columns]
        truth, new_truth = self.truth[:, columns], self.new_truth[:, columns]
        return replace(self, words=words, truth=truth, new_truth=new_truth)

    def project(self, Y: np.ndarray | None = None, **options: Any) -> Project:
        """Y is given as lists of tags if it holds no 0, and otherwise as a table of ticks."""
        names = [photo.name for photo in self.photos]
        labels: Any = None
        if Y is not None and (Y == 0).any():
            labels = pd.DataFrame(Y, names, self.words).replace(UNKNOWN, None)
        elif Y is not None:
            listed = zip(names, Y == 1, strict=True)
            labels = {n: np.compress(row, self.words).tolist() for n, row in listed if row.any()}
        folder = tempfile.mkdtemp(dir=self.scratch)
        return Project.create(folder, self.photos[0].parent, labels, self.words, **options)

    def interview(self, project: Project, count: int) -> None:
        """Answer `count` questions on each word. A cell that the benchmark ignores is skipped."""
        row_of = {photo: row for row, photo in enumerate(self.photos)}
        for word, truth in zip(self.words, self.truth.T, strict=True):
            skipped: set[Path] = set()
            for _ in range(count // BATCH):
                answers: dict[Path, bool | None] = {}
                while len(answers) < BATCH:
                    asked = project.questions(word, BATCH + len(skipped))
                    unsure = {photo for photo in asked if truth[row_of[photo]] == UNKNOWN}
                    sure = [photo for photo in asked if photo not in unsure][:BATCH]
                    answers = {photo: truth[row_of[photo]] == 1 for photo in sure}
                    if unsure <= skipped:
                        break
                    skipped |= unsure
                project.answer(word, answers)

    def answer_at_random(self, project: Project, count: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        for word, truth in zip(self.words, self.truth.T, strict=True):
            rows = random.permutation(np.flatnonzero(truth != UNKNOWN))[:count]
            project.answer(word, {self.photos[row]: truth[row] == 1 for row in rows})

    def tagged(self, tagger: Tagger, photos: list[Path]) -> tuple[np.ndarray, np.ndarray]:
        """Scores, and the default tags, as photos x words."""
        results = tagger.tag(photos)
        scores = [[result.scores[word] for word in self.words] for result in results]
        tags = [[word in result.tags for word in self.words] for result in results]
        return np.array(scores), np.array(tags)
