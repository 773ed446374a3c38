"""Tagging and searching images with a bundle."""

import heapq
import math
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self, get_args

import numpy as np

from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import progress
from tagsmith.encoders.runtime import GraphDevice
from tagsmith.labels.annotations import Unlisted
from tagsmith.photos.in_memory import Images, each_image
from tagsmith.tagging.decisions import Rule
from tagsmith.tagging.model import Model
from tagsmith.tagging.queries import Query
from tagsmith.tagging.scoring import Named, Scorer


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
    """Paths, and the probability that all the words apply, times any likeness."""
    skipped: list[Tagged]


class Tagger:
    """Wherever `paths` are taken, they are one image or many. An image is a file or a folder, here
    or in S3, or else a file's bytes, a PIL image or an array."""

    def __init__(self, model: Model, cluster: str | None = None) -> None:
        if model.bundle.unusable:
            raise TagsmithError(f"{model.bundle.method} can't tag, since {model.bundle.unusable}")
        self.model, self.bundle, self._scorer = model, model.bundle, Scorer(model, cluster)

    @classmethod
    def load(
        cls,
        bundle: str | os.PathLike[str],
        *,
        cluster: str | None = None,
        device: GraphDevice = "auto",
        thorough: bool = False,
    ) -> Self:
        """`cluster` is a Ray cluster to do the work: "auto", or "HOST:PORT".

        `device` is "auto", "cpu" or "cuda". With `thorough`, no photo takes the model's shortcut.
        """
        if device not in get_args(GraphDevice):
            raise TagsmithError(f"device is {device!r}; choose 'auto', 'cpu' or 'cuda'")
        model = Model.load(Path(bundle).expanduser().absolute(), device)
        return cls(model.thorough if thorough else model, cluster)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write a bundle, into a new folder or over an earlier bundle."""
        self.model.save(Path(folder).expanduser())

    @property
    def vocabulary(self) -> list[str]:
        return self.bundle.vocabulary

    @property
    def withheld(self) -> dict[str, str]:
        """The words that could not be learned and are never given, each with the reason."""
        return self.bundle.withheld

    def scorer_for(self, recall: float | None) -> Scorer:
        """A recall lives in the faint scores, which the shortcut's are too rough for."""
        return self._thorough_scorer if recall and self.model.shortcut else self._scorer

    @cached_property
    def _thorough_scorer(self) -> Scorer:
        return Scorer(self.model.thorough, self._scorer.address)

    def cautions(
        self, *, top: int | None = None, precision: float | None = None, recall: float | None = None
    ) -> list[str]:
        """Where `tag` may fall short of what is asked, here or in the words' own targets."""
        return Rule.of(self.bundle, top, precision, recall).cautions

    def tag(
        self,
        paths: Images,
        *,
        top: int | None = None,
        precision: float | None = None,
        recall: float | None = None,
    ) -> list[Tagged]:
        """A result for each image. One that can't be read has an `error`, and stops nothing."""
        return list(self.stream(paths, top=top, precision=precision, recall=recall))

    def stream(
        self,
        paths: Images,
        *,
        top: int | None = None,
        precision: float | None = None,
        recall: float | None = None,
    ) -> Iterator[Tagged]:
        """Like `tag`, one result at a time and in constant memory."""
        rule = Rule.of(self.bundle, top, precision, recall)
        return (
            Tagged(path, rule(outcome), dict(zip(self.vocabulary, outcome.tolist(), strict=True)))
            if isinstance(outcome, np.ndarray)
            else Tagged(path, error=str(outcome))
            for path, outcome in self.scorer_for(recall).scores(each_image(paths))
        )

    def search(
        self, paths: Images, words: str | Iterable[str] = (), *, like: Images = (), top: int = 20
    ) -> Ranking:
        """The images most likely to show all the words, and to be like all those of `like`.

        What is not a word of the model's is taken as a description.
        """
        texts = [words] if isinstance(words, str) else list(words)
        query = Query.of(self.bundle, texts, self.embed(like))
        files, skipped = list(each_image(paths)), []

        def rated(
            outcomes: Iterable[Named], rate: Callable[[np.ndarray], float]
        ) -> dict[str, float]:
            found = {}
            for path, outcome in progress(outcomes, "images", len(files)):
                if isinstance(outcome, np.ndarray):
                    found[path] = rate(outcome)
                else:
                    skipped.append(Tagged(path, error=str(outcome)))
            return found

        parts = [rated(self._scorer.scores(files), query.of_scores)] if query.columns else []
        if query.measures:
            parts.append(rated(self._scorer.vectors(files), query.of_vector))
        matches = ((path, math.prod(part.get(path, 0) for part in parts)) for path in parts[0])
        best = heapq.nsmallest(top, matches, key=lambda match: (-match[1], match[0]))
        return Ranking(best, list({result.path: result for result in skipped}.values()))

    def embed(self, paths: Images) -> np.ndarray:
        """A row for each image: the encoders' vectors, end to end."""
        rows = []
        for name, outcome in self._scorer.vectors(each_image(paths)):
            if not isinstance(outcome, np.ndarray):
                raise TagsmithError(f"{name}: {outcome}")
            rows.append(outcome)
        return np.reshape(rows, (-1, sum(encoder.width for encoder in self.bundle.encoders)))

    def evaluate(
        self,
        images: Images,
        labels: Any = None,
        *,
        unlisted: Unlisted | None = None,
        precision: float | None = None,
        recall: float | None = None,
    ) -> dict[str, Any]:
        """The keys of a metrics file's `test`, and under `words` each word's figures.

        `images` is a folder, with `labels` as for `Project.create`; or else several images, with
        a list of words for each.
        """
        from tagsmith.labels.options import LabelOptions
        from tagsmith.tagging.measuring import labelled_images, measure

        rule = Rule.of(self.bundle, precision=precision, recall=recall)
        found, truth = labelled_images(images, labels, LabelOptions(unlisted=unlisted))
        return measure(self.scorer_for(recall), rule, found, truth).as_json()
