"""A bundle at work: from images to probabilities. It keeps nothing of what it is shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from tagsmith.core.bundle import Bundle
from tagsmith.core.parallel import core_count, threaded
from tagsmith.encoders.runtime import Graph
from tagsmith.learning.steps.step import Step, run_steps
from tagsmith.photos.images import UnreadableImageError, load_pixels
from tagsmith.tagging.steps import load_steps

Image = TypeVar("Image")
Outcome = np.ndarray | UnreadableImageError
_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True)
class Model:
    size: int
    graphs: list[Graph]
    steps: list[Step]

    @classmethod
    def of(cls, bundle: Bundle, folder: Path) -> Self:
        graphs = [Graph(encoder.graph, encoder.output) for encoder in bundle.encoders]
        return cls(bundle.size, graphs, load_steps(bundle, folder))

    def __call__(self, images: Sequence[Path | bytes]) -> list[Outcome]:
        """On every core: they share the images, or the work on a single one."""
        cores = core_count() if len(images) == 1 else 1
        return self.score(threaded(or_error(lambda image: self.embed(image, cores)), images))

    def embed(self, image: Path | bytes, cores: int = 1) -> np.ndarray:
        pixels = load_pixels(image, self.size)
        return np.concatenate([graph(pixels, cores) for graph in self.graphs])

    def score(self, embedded: Iterable[Outcome]) -> list[Outcome]:
        """Turn a batch's vectors into probabilities, and leave its errors in their places."""
        outcomes = list(embedded)
        if rows := [row for row, vector in enumerate(outcomes) if isinstance(vector, np.ndarray)]:
            with _thread_pools().limit(limits=1):  # idle BLAS threads spin, and slow the encoders
                scores = run_steps(self.steps, np.array([outcomes[row] for row in rows]))
            for row, probabilities in zip(rows, scores, strict=True):
                outcomes[row] = probabilities
        return outcomes


def or_error(embed: Callable[[Image], np.ndarray]) -> Callable[[Image], Outcome]:
    """An image that can't be read gives its error as the result, and so stops nothing."""

    def attempt(image: Image) -> Outcome:
        try:
            return embed(image)
        except UnreadableImageError as error:
            return error

    return attempt
