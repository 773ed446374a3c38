"""From images to a model's probabilities, doing no work twice."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import chain, groupby, islice
from typing import Any

import numpy as np

from tagsmith.cache.store import Store
from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import batches, core_count
from tagsmith.encoders import cluster
from tagsmith.photos import inventory
from tagsmith.photos.in_memory import InMemory
from tagsmith.photos.places import Place, Shared, state_of
from tagsmith.tagging.file_embedder import BATCH, embed_files
from tagsmith.tagging.model import Model, Outcome, or_error

FILES_PER_CORE = 256
"""So many are looked up together that the cores seldom wait for the next batch."""
FILES_FOR_A_CLUSTER = 100_000
Named = tuple[str, Outcome]


class Scorer:
    """Files' scores are cached, and with `address` those that are new go to that Ray cluster.

    Nothing is kept of an image in memory.
    """

    def __init__(self, model: Model, address: str | None = None) -> None:
        self.model, self.address = model, address

    def scores(self, images: Iterable[Place | InMemory]) -> Iterator[Named]:
        size = FILES_FOR_A_CLUSTER if self.address else FILES_PER_CORE * core_count()
        for names, files, others in _sorted_out(images, size):
            outcomes = self._score_files(files) if files else self.model(others)
            yield from zip(names, outcomes, strict=True)

    def vectors(self, images: Iterable[Place | InMemory]) -> Iterator[Named]:
        for names, files, others in _sorted_out(images, FILES_PER_CORE * core_count()):
            states = [state_of(place) for place in files]
            found = [
                (s, place) for s, place in zip(states, files, strict=True) if isinstance(s, str)
            ]
            vectors = chain.from_iterable(embed_files(self.model.thorough, found))
            outcomes = [next(vectors) if isinstance(state, str) else state for state in states]
            yield from zip(names, outcomes or self.model.thorough.embed_all(others), strict=True)

    @cached_property
    def _store(self) -> Store:
        return Store("scores", f"{self.model.key}-{inventory.VERSION}")

    def _score_files(self, places: list[Place]) -> Iterator[Outcome]:
        states = [state_of(place) for place in places]
        files = [(s, place) for s, place in zip(states, places, strict=True) if isinstance(s, str)]
        known = self._store.get_many(state for state, _ in files)
        new = self._remembered([(state, place) for state, place in files if state not in known])
        for state in states:
            if not isinstance(state, str):
                yield state
            else:
                yield np.frombuffer(known[state], np.float32) if state in known else next(new)

    def _remembered(self, files: list[tuple[str, Place]]) -> Iterator[Outcome]:
        """Score the files, and keep the scores under their states as they come."""
        if self.address:
            work, shared = partial(_score_batch, self.model), [Shared.of(p) for _, p in files]
            scored = batches(cluster.on_cluster(self.address, work, shared), cluster.BATCH)
        else:
            scored = map(self.model.score, embed_files(self.model, files))
        states = (state for state, _ in files)
        for batch in scored:
            pairs = zip(islice(states, len(batch)), batch, strict=True)
            self._store.put((s, row.tobytes()) for s, row in pairs if isinstance(row, np.ndarray))
            yield from batch


def _sorted_out(
    images: Iterable[Any], size: int
) -> Iterator[tuple[list[str], list[Place], list[InMemory]]]:
    """Batches of names, each with either files or images in memory."""
    for are_files, run in groupby(enumerate(images), lambda pair: isinstance(pair[1], Place)):
        for batch in batches(run, size if are_files else BATCH):
            items = [image for _, image in batch]
            if are_files:
                yield list(map(str, items)), items, []
            else:
                yield [f"<image {number}>" for number, _ in batch], [], items


def _score_batch(model: Model, batch: list[Shared]) -> list[Outcome]:
    if len(batch) > 1 and not any(image.is_here() for image in batch):
        raise TagsmithError(
            f"{batch[0].place} is missing or differs; every machine needs the folder at that path"
        )

    def embed(image: Shared) -> np.ndarray:
        return model.embed(image.fetched())

    return model.score(map(or_error(embed), batch))
