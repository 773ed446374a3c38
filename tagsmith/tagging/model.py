"""A bundle at work: from images to probabilities. It keeps nothing of what it is shown."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Self

import numpy as np
from threadpoolctl import ThreadpoolController

from tagsmith.core.bundle import HEAD, RECORD, Bundle
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.hashing import bytes_hash, digest
from tagsmith.core.parallel import core_count, threaded
from tagsmith.encoders.runtime import GraphDevice, Runner
from tagsmith.encoders.version import VERSION
from tagsmith.fusion.shortcut import Shortcut
from tagsmith.learning.steps.step import Step, run_steps
from tagsmith.photos.images import UnreadableImageError
from tagsmith.photos.in_memory import InMemory, pixels_of
from tagsmith.tagging.steps import load_steps

Outcome = np.ndarray | UnreadableImageError
Vectors = dict[int, np.ndarray]
"""Of one photo, by the number of the encoder."""
_Run = Callable[[Runner, list[np.ndarray]], Iterable[np.ndarray]]
_thread_pools = cache(ThreadpoolController)


class Model:
    """A photo that takes the shortcut has only the last encoder's vector."""

    def __init__(
        self,
        bundle: Bundle,
        steps: list[Step],
        shortcut: Shortcut | None = None,
        device: GraphDevice = "auto",
    ) -> None:
        self.bundle, self.steps, self.shortcut = bundle, steps, shortcut
        self.runners = [Runner(encoder, device) for encoder in bundle.encoders]

    @classmethod
    def load(cls, folder: Path, device: GraphDevice = "auto") -> Self:
        bundle = Bundle.load(folder)
        return cls(bundle, *load_steps(bundle, folder), device)

    @cached_property
    def thorough(self) -> Model:
        """The same without the shortcut."""
        model = Model(self.bundle.model_copy(update={"shortcut": None}), self.steps)
        model.runners = self.runners
        return model

    @property
    def _arrays(self) -> list[dict[str, np.ndarray]]:
        return [vars(step) for step in (*self.steps, self.shortcut) if step]

    def save(self, folder: Path) -> None:
        """It replaces an earlier bundle only after it has been loaded again, and has run."""
        ours = (RECORD, HEAD, "encoder-*.onnx", "encoder-*.safetensors", ".DS_Store")
        if folder.is_file() or any(not any(map(p.match, ours)) for p in folder.glob("*")):
            raise TagsmithError(f"{folder} holds other files; choose a new folder for the bundle")
        with atomic(folder.resolve()) as temporary:
            self.bundle.save(temporary, self._arrays)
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
        arrays = (array for step in self._arrays for array in step.values())
        content = self.bundle.files or [bytes_hash(array.tobytes()) for array in arrays]
        encoders = [encoder.key for encoder in self.bundle.encoders]
        return digest(content, self.bundle.steps, bool(self.shortcut), encoders, VERSION)

    def __call__(self, images: Sequence[Path | InMemory]) -> list[Outcome]:
        with one_blas_thread():
            return self.score(self.embed_all(images))

    def embed_all(self, images: Sequence[Path | InMemory]) -> Iterable[Outcome]:
        """On every core: they share the images, or the work on a single one."""
        if self.could_use_gpu and len(images) > 1:
            decoded = list(threaded(or_error(partial(pixels_of, size=self.bundle.size)), images))
            found: list[Vectors] = [{} for _ in decoded]
            pairs = list(zip(found, decoded, strict=True))
            self.complete_together([(v, each) for v, each in pairs if isinstance(each, np.ndarray)])
            return [joined(vectors) if vectors else error for vectors, error in pairs]
        cores = core_count() if len(images) == 1 else 1
        return threaded(or_error(lambda image: self.embed(image, cores)), images)

    @cached_property
    def could_use_gpu(self) -> bool:
        return any(runner.could_use_gpu for runner in self.runners)

    def embed(self, image: Path | InMemory, cores: int = 1) -> np.ndarray:
        vectors: Vectors = {}
        self.complete(vectors, pixels_of(image, self.bundle.size), cores)
        return joined(vectors)

    def complete(self, vectors: Vectors, pixels: np.ndarray, cores: int = 1) -> None:
        """One photo, in this thread."""
        self.complete_together(
            [(vectors, pixels)], lambda runner, images: [runner.graph(px, cores) for px in images]
        )

    def complete_together(
        self, photos: list[tuple[Vectors, np.ndarray]], run: _Run = Runner.__call__
    ) -> None:
        """Add the vectors that are needed to score each photo, the quick encoder's first."""
        for number, runner in reversed(list(enumerate(self.runners))):
            lacking = [(v, px) for v, px in photos if number not in v and not self.can_score(v)]
            new = run(runner, [pixels for _, pixels in lacking])
            for (vectors, _), vector in zip(lacking, new, strict=True):
                vectors[number] = vector

    def can_score(self, vectors: Vectors) -> bool:
        if len(vectors) == len(self.runners):
            return True
        quick = vectors.get(len(self.runners) - 1) if len(vectors) == 1 else None
        return bool(self.shortcut and quick is not None and self.shortcut.is_sure(quick[None])[0])

    def score(self, embedded: Iterable[Outcome]) -> list[Outcome]:
        """Turn a batch's vectors into probabilities, and leave its errors in their places."""
        outcomes, by_width = list(embedded), defaultdict(list)
        for row, vector in enumerate(outcomes):
            if isinstance(vector, np.ndarray):
                by_width[len(vector)].append(row)
        for width, rows in by_width.items():
            is_whole = width == sum(encoder.width for encoder in self.bundle.encoders)
            steps = self.steps if is_whole or not self.shortcut else [self.shortcut]
            with one_blas_thread():
                scores = run_steps(steps, np.array([outcomes[row] for row in rows]))
            for row, probabilities in zip(rows, scores, strict=True):
                outcomes[row] = probabilities
        return outcomes


def one_blas_thread() -> AbstractContextManager[object]:
    """Idle BLAS threads spin, and slow the encoders."""
    return _thread_pools().limit(limits=1)


def joined(vectors: Vectors) -> np.ndarray:
    return np.concatenate([vectors[number] for number in sorted(vectors)])


def or_error[Image, Result](
    embed: Callable[[Image], Result],
) -> Callable[[Image], Result | UnreadableImageError]:
    """An image that can't be read gives its error as the result, and so stops nothing."""

    def attempt(image: Image) -> Result | UnreadableImageError:
        try:
            return embed(image)
        except UnreadableImageError as error:
            return error

    return attempt
