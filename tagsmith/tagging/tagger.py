"""Tagging and searching images with a bundle."""

import difflib
import heapq
import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from tagsmith.core.bundle import Bundle
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.progress import progress
from tagsmith.core.words import label_key
from tagsmith.photos.walking import Paths, image_files
from tagsmith.tagging.decisions import Rule
from tagsmith.tagging.model import Model
from tagsmith.tagging.scoring import Scorer


@dataclass(frozen=True)
class Tagged:
    path: str
    tags: dict[str, float] = field(default_factory=dict)
    """The chosen labels and their probabilities, the best first."""
    scores: dict[str, float] = field(default_factory=dict, repr=False)
    """Every label's probability."""
    error: str | None = None

    def as_json(self) -> dict[str, Any]:
        return {"path": self.path} | ({"error": self.error} if self.error else {"tags": self.tags})


@dataclass(frozen=True)
class Ranking:
    matches: list[tuple[str, float]]
    """Paths, and the probability that all the words apply."""
    skipped: list[Tagged]


class Tagger:
    """Wherever `paths` are taken, they are files or folders, one or many, here or in S3."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer, self.bundle, self.model = scorer, scorer.bundle, scorer.model

    @classmethod
    def load(cls, bundle: str | os.PathLike[str], *, cluster: str | None = None) -> Self:
        """`cluster` is a Ray cluster to do the work: "auto", or "HOST:PORT"."""
        folder = Path(bundle).expanduser().absolute()
        record = Bundle.load(folder)
        return cls(Scorer(record, Model.of(record, folder), cluster))

    @property
    def vocabulary(self) -> list[str]:
        return self.bundle.vocabulary

    def tag(
        self, paths: Paths, *, top: int | None = None, precision: float | None = None
    ) -> list[Tagged]:
        """A result for each image. One that can't be read has an `error`, and stops nothing."""
        return list(self.stream(paths, top=top, precision=precision))

    def stream(
        self, paths: Paths, *, top: int | None = None, precision: float | None = None
    ) -> Iterator[Tagged]:
        """Like `tag`, one result at a time and in constant memory."""
        rule = Rule.of(self.bundle, top, precision)
        return (
            Tagged(path, rule(outcome), dict(zip(self.vocabulary, outcome.tolist(), strict=True)))
            if isinstance(outcome, np.ndarray)
            else Tagged(path, error=str(outcome))
            for path, outcome in self.scorer.of_files(image_files(paths))
        )

    def search(self, paths: Paths, words: str | Iterable[str], *, top: int = 20) -> Ranking:
        """The images most likely to show all the words."""
        columns = {self._column(word) for word in ([words] if isinstance(words, str) else words)}
        files, skipped = list(image_files(paths)), []

        def matches() -> Iterator[tuple[str, float]]:
            for path, outcome in progress(self.scorer.of_files(files), "images", len(files)):
                if isinstance(outcome, np.ndarray):
                    yield path, math.prod(map(outcome.item, columns))
                else:
                    skipped.append(Tagged(path, error=str(outcome)))

        return Ranking(heapq.nsmallest(top, matches(), key=lambda m: (-m[1], m[0])), skipped)

    def _column(self, word: str) -> int:
        keys = [label_key(label) for label in self.vocabulary]
        if label_key(word) not in keys:
            close = difflib.get_close_matches(label_key(word), keys)
            hint = f"did you mean {listing(close)}?" if close else f"it has {listing(keys, 20)}"
            raise TagsmithError(f"the model has no word {word!r}; {hint}")
        return keys.index(label_key(word))
