"""From image files to a model's probabilities, doing no work twice."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

import numpy as np

from tagsmith.cache.store import Store
from tagsmith.core.bundle import Bundle
from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import batches, core_count, threaded, timely_batches
from tagsmith.encoders import cluster
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.photos.images import load_pixels
from tagsmith.photos.inventory import content_hasher
from tagsmith.photos.places import Place, Shared, fetched, state_of
from tagsmith.photos.s3 import S3Object
from tagsmith.tagging.model import Model, Outcome, or_error

BATCH = 128
FILES_PER_CORE = 256
"""So many are looked up together that the cores seldom wait for the next lot."""


class Scorer:
    """Scores are cached by file. With `address`, what is new goes to that Ray cluster."""

    def __init__(self, bundle: Bundle, model: Model, address: str | None = None) -> None:
        self.bundle, self.model, self.address = bundle, model, address

    def of_files(self, places: Iterable[Place]) -> Iterator[tuple[str, Outcome]]:
        size = cluster.ROUND if self.address else FILES_PER_CORE * core_count()
        for lot in batches(places, size):
            states = [state_of(place) for place in lot]
            files = [(s, place) for s, place in zip(states, lot, strict=True) if isinstance(s, str)]
            known = self._scores.get_many(state for state, _ in files)
            new = self._remembered([(state, place) for state, place in files if state not in known])
            for place, state in zip(lot, states, strict=True):
                if not isinstance(state, str):
                    yield str(place), state
                elif state in known:
                    yield str(place), np.frombuffer(known[state], np.float32)
                else:
                    yield str(place), next(new)

    def of_image(self, image: bytes) -> np.ndarray:
        """Models that 0.1.0 registered call this, from the script that MLflow stored with them."""
        [outcome] = self.model([image])
        if not isinstance(outcome, np.ndarray):
            raise outcome
        return outcome

    @cached_property
    def _scores(self) -> Store:
        return Store("scores", self.bundle.scores_key)

    def _remembered(self, files: list[tuple[str, Place]]) -> Iterator[Outcome]:
        """Score the files, and keep the scores under their states as they come."""
        states, places = (state for state, _ in files), [place for _, place in files]
        for batch in self._on_cluster(self.address, places) if self.address else self._here(places):
            scored = zip(islice(states, len(batch)), batch, strict=True)
            self._scores.put((s, row.tobytes()) for s, row in scored if isinstance(row, np.ndarray))
            yield from batch

    def _here(self, places: list[Place]) -> Iterator[list[Outcome]]:
        """Embeddings are cached too, by content, so that a retrained model is quick."""
        caches = [EmbeddingCache(encoder.key) for encoder in self.bundle.encoders]
        hash_of = content_hasher()

        def embed(place: Place) -> np.ndarray:
            content = place.state if isinstance(place, S3Object) else hash_of(Path(place))
            pixels, vectors = None, []
            for graph, cache in zip(self.model.graphs, caches, strict=True):
                if (vector := cache.get(content)) is None:
                    if pixels is None:
                        pixels = load_pixels(fetched(place), self.model.size)
                    cache.put([content], [vector := graph(pixels)])
                vectors.append(vector)
            return np.concatenate(vectors)

        return map(self.model.score, timely_batches(threaded(or_error(embed), places), BATCH))

    def _on_cluster(self, address: str, places: list[Place]) -> Iterator[list[Outcome]]:
        work, shared = partial(_score_batch, self.model), [Shared.of(place) for place in places]
        return batches(cluster.on_cluster(address, work, shared), cluster.BATCH)


def _score_batch(model: Model, batch: list[Shared]) -> list[Outcome]:
    if len(batch) > 1 and not any(image.is_here() for image in batch):
        raise TagsmithError(
            f"{batch[0].place} is missing or differs; every machine needs the folder at that path"
        )

    def embed(image: Shared) -> np.ndarray:
        return model.embed(image.fetched())

    return model.score(map(or_error(embed), batch))
