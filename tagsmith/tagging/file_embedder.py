"""From photos' files to a model's vectors, embedding no picture twice."""

from collections.abc import Iterator
from functools import cache as once
from queue import SimpleQueue

import numpy as np

from tagsmith.core.parallel import threaded, timely_batches
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.photos.identity import Photo
from tagsmith.photos.inventory import identities_by_state
from tagsmith.photos.places import Place, fetched
from tagsmith.photos.s3 import S3Object
from tagsmith.tagging.model import Model, Outcome, or_error

BATCH = 128


def embed_files(model: Model, files: list[tuple[str, Place]]) -> Iterator[list[Outcome]]:
    """`files` pairs each place with its state. What is new is cached a batch at a time."""
    caches = [EmbeddingCache(encoder.key) for encoder in model.bundle.encoders]
    identities = identities_by_state()
    known = identities.get_many(state for state, _ in files)
    new: SimpleQueue[tuple[str, str, list[np.ndarray]]] = SimpleQueue()

    def embed(file: tuple[str, Place]) -> np.ndarray:
        state, place = file
        if state in known:
            identity = known[state].decode()
            found = [v for cache in caches for v in cache.get_many([identity]).values()]
            if len(found) == len(caches):
                return np.concatenate(found)
        photo = Photo(fetched(place))
        key, old_key = photo.rendition, state if isinstance(place, S3Object) else photo.file_hash
        released = {key: old_key} if key == photo.identity else {}  # 0.1.0 applied no profile
        pixels, vectors = once(photo.pixels), []
        for graph, cache in zip(model.graphs, caches, strict=True):
            cached = cache.get_many([key]) or cache.released(released)
            vectors.append(cached[key] if cached else graph(pixels(model.bundle.size)))
        new.put((state, key, vectors))
        return np.concatenate(vectors)

    for batch in timely_batches(threaded(or_error(embed), files), BATCH):
        done = [new.get() for _ in range(new.qsize())]
        for number, cache in enumerate(caches):
            cache.put([identity for _, identity, _ in done], [v[number] for *_, v in done])
        identities.put((state, identity.encode()) for state, identity, _ in done)
        yield batch
