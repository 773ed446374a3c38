"""A bundle at work: from images to probabilities. It keeps nothing of what it is shown."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Self, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from tagsmith.core.bundle import HEAD, RECORD, Bundle
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.hashing import bytes_hash, digest
from tagsmith.core.parallel import core_count, threaded
from tagsmith.encoders.runtime import Graph
from tagsmith.encoders.version import VERSION
from tagsmith.learning.steps.step import Step, run_steps
from tagsmith.photos.images import UnreadableImageError
from tagsmith.photos.in_memory import InMemory, pixels_of
from tagsmith.tagging.steps import load_steps

Image = TypeVar("Image")
Outcome = np.ndarray | UnreadableImageError
_thread_pools = cache(ThreadpoolController)


class Model:
    def __init__(self, bundle: Bundle, steps: list[Step]) -> None:
        self.bundle, self.steps = bundle, steps
        self.graphs = [Graph(encoder.graph, encoder.output) for encoder in bundle.encoders]

    @classmethod
    def load(cls, folder: Path) -> Self:
        bundle = Bundle.load(folder)
        return cls(bundle, load_steps(bundle, folder))

    def save(self, folder: Path) -> None:
        """It replaces an earlier bundle only after it has been loaded again, and has run."""
        ours = (RECORD, HEAD, "encoder-*.onnx", "encoder-*.safetensors", ".DS_Store")
        if folder.is_file() or any(not any(map(p.match, ours)) for p in folder.glob("*")):
            raise TagsmithError(f"{folder} holds other files; choose a new folder for the bundle")
        with atomic(folder.resolve()) as temporary:
            self.bundle.save(temporary, [vars(step) for step in self.steps])
            if not self.bundle.unusable:
                Model.load(temporary)._try_out(folder)

    def _try_out(self, name: Path) -> None:
        try:
            [scores] = self([np.zeros((8, 8, 3), np.uint8)])
            if not isinstance(scores, np.ndarray) or not np.isfinite(scores).all():
                raise ValueError("it gives no probabilities")
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise TagsmithError(
                f"the new bundle for {name} does not run ({' '.join(str(error).split())[:200]}), "
                "so it was not written; run `dvc repro --force`"
            ) from error

    @cached_property
    def key(self) -> str:
        """Equal for models that give the same scores."""
        arrays = (array for step in self.steps for array in vars(step).values())
        content = self.bundle.files or [bytes_hash(array.tobytes()) for array in arrays]
        encoders = [encoder.key for encoder in self.bundle.encoders]
        return digest(content, self.bundle.steps, encoders, VERSION)

    def __call__(self, images: Sequence[Path | InMemory]) -> list[Outcome]:
        return self.score(self.embed_all(images))

    def embed_all(self, images: Sequence[Path | InMemory]) -> Iterable[Outcome]:
        """On every core: they share the images, or the work on a single one."""
        cores = core_count() if len(images) == 1 else 1
        return threaded(or_error(lambda image: self.embed(image, cores)), images)

    def embed(self, image: Path | InMemory, cores: int = 1) -> np.ndarray:
        pixels = pixels_of(image, self.bundle.size)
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
