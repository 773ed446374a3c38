"""From image files to a bundle's probabilities, doing no work twice."""

import threading
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
from threadpoolctl import ThreadpoolController

from tagsmith.core.bundle import Bundle
from tagsmith.core.parallel import batches, threaded
from tagsmith.core.store import Store, file_state
from tagsmith.data.images import UnreadableImageError, load_pixels
from tagsmith.data.inventory import content_hasher
from tagsmith.methods.heads.step import load_steps, run_steps
from tagsmith.networks.embedding import EmbeddingCache

BATCH = 16
Outcome = np.ndarray | UnreadableImageError


class Scorer:
    """Scores are cached by file, and embeddings by content, so a retrained model is quick too."""

    def __init__(self, bundle: Bundle, folder: Path) -> None:
        self.bundle, self.steps = bundle, load_steps(bundle, folder)
        self._runners: list[Callable[[np.ndarray], np.ndarray]] = []
        self._loading = threading.Lock()

    def known(self, path: str) -> np.ndarray | None:
        try:
            scores = self._scores.get(file_state(path))
        except OSError:
            return None
        return None if scores is None else np.frombuffer(scores, np.float32)

    def of_files(self, paths: Iterable[str]) -> Iterator[tuple[str, Outcome]]:
        caches = [EmbeddingCache(encoder.key) for encoder in self.bundle.encoders]
        hash_of, blas = content_hasher(), ThreadpoolController()

        def prepare(path: str) -> tuple[str, str | None, Outcome]:
            """The scores or the error; or, with the file's state, a vector still to be scored."""
            if (scores := self.known(path)) is not None:
                return path, None, scores
            try:
                state = file_state(path)
                return path, state, self._cached_vector(Path(path), hash_of(Path(path)), caches)
            except UnreadableImageError as error:
                return path, None, error
            except OSError as error:
                return path, None, UnreadableImageError(error.strerror or str(error))

        for batch in batches(threaded(prepare, paths), BATCH):
            new = {state: vector for _, state, vector in batch if state}
            if new:
                with blas.limit(limits=1):  # idle BLAS threads spin, and would slow the encoders
                    scored = run_steps(self.steps, np.array(list(new.values())))
                new = dict(zip(new, scored, strict=True))
                self._scores.put(
                    (state, row.tobytes()) for state, row in zip(new, scored, strict=True)
                )
            yield from ((path, new[state] if state else outcome) for path, state, outcome in batch)

    def of_image(self, image: Path | bytes) -> np.ndarray:
        """Without the caches, so a server keeps nothing of what it is sent."""
        pixels = load_pixels(image, self.bundle.size)
        vector = np.concatenate([run(pixels) for run in self._graphs()])
        return run_steps(self.steps, vector[None])[0]

    @cached_property
    def _scores(self) -> Store:
        return Store("scores", self.bundle.scores_key)

    def _cached_vector(self, path: Path, content: str, caches: list[EmbeddingCache]) -> np.ndarray:
        pixels, vectors = None, []
        for number, cache in enumerate(caches):
            if (vector := cache.get(content)) is None:
                pixels = load_pixels(path, self.bundle.size) if pixels is None else pixels
                vector = self._graphs()[number](pixels)
                cache.put([content], [vector])
            vectors.append(vector)
        return np.concatenate(vectors)

    def _graphs(self) -> list[Callable[[np.ndarray], np.ndarray]]:
        with self._loading:
            if not self._runners:
                from tagsmith.networks.runtime import graph_runner

                self._runners = [graph_runner(e.graph, e.output) for e in self.bundle.encoders]
        return self._runners
