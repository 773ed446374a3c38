"""Embedding each photo once. Vectors are cached by the encoder's key and the photo's rendition."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from tagsmith.cache.files import file_state
from tagsmith.cache.store import Store
from tagsmith.core.encoder import Encoder
from tagsmith.core.features import RECORD, Features
from tagsmith.core.files import read_json
from tagsmith.core.parallel import batches, threaded, timely_batches
from tagsmith.core.progress import progress, say
from tagsmith.encoders.runtime import Graph
from tagsmith.photos.identity import ListedPhoto
from tagsmith.photos.inventory import survey

Compute = Callable[[list[ListedPhoto]], Iterator[np.ndarray]]
AT_ONCE = 256


class EmbeddingCache:
    def __init__(self, key: str) -> None:
        self.store = Store("embeddings", key, costly=True)

    def get_many(self, identities: Iterable[str]) -> dict[str, np.ndarray]:
        found = self.store.get_many(identities)
        return {identity: np.frombuffer(value, np.float32) for identity, value in found.items()}

    def put(self, identities: Iterable[str], vectors: Iterable[np.ndarray]) -> None:
        contents = (vector.astype(np.float32).tobytes() for vector in vectors)
        for batch in timely_batches(zip(identities, contents, strict=True), AT_ONCE):
            self.store.put(batch)

    def released(self, file_hashes: Mapping[str, str]) -> dict[str, np.ndarray]:
        """By identity, the vectors that 0.1.0 or its features keyed by the hash of the file."""
        old = self.store.released(file_hashes.values()) | self.store.get_many(file_hashes.values())
        return {
            identity: vector
            for identity, key in file_hashes.items()
            if key in old and np.isfinite(vector := np.frombuffer(old[key], np.float32)).all()
        }


def embed(
    encoder: Encoder,
    photos: Sequence[ListedPhoto],
    compute: Compute | None = None,
    out: np.ndarray | None = None,
) -> np.ndarray:
    """A row per photo. What the cache lacks comes from `compute`, by default on the CPU."""
    cache = EmbeddingCache(encoder.key)
    matrix = np.empty((len(photos), encoder.width), np.float32) if out is None else out
    waiting: dict[str, list[int]] = defaultdict(list)
    for row, photo in enumerate(photos):
        waiting[photo.identity].append(row)

    def place(identities: Iterable[str], vectors: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
        for identity, vector in zip(identities, vectors, strict=True):
            matrix[waiting.pop(identity)] = vector
            yield vector

    for batch in batches(list(waiting), AT_ONCE):
        for identity, vector in cache.get_many(batch).items():
            matrix[waiting.pop(identity)] = vector
        facts = survey(photos[waiting[name][0]].path for name in batch if name in waiting)
        old = cache.released({f.identity: f.file_hash for f in facts if f.identity in waiting})
        cache.put(old, place(old, old.values()))

    if photos:
        say(f"{encoder.backbone}: embedding {len(waiting)} of {len(photos)} images")
    if new := [photos[rows[0]] for rows in waiting.values()]:
        vectors = compute(new) if compute else run_graph(encoder, new)
        identities = list(waiting)
        cache.put(identities, place(identities, progress(vectors, encoder.backbone, len(new))))
    return matrix


def run_graph(encoder: Encoder, photos: Sequence[ListedPhoto]) -> Iterator[np.ndarray]:
    run = Graph(encoder.graph, encoder.output)
    return threaded(lambda photo: run(photo.pixels(encoder.size)), photos)


def cache_features(folder: Path) -> None:
    """Fill the cache from saved features, such as those pulled from a teammate."""
    try:
        record, state = read_json(folder / RECORD), file_state(folder / RECORD)
        encoders = [Encoder(**fields).run_on(record["device"]) for fields in record["encoders"]]
        caches = [EmbeddingCache(encoder.key) for encoder in encoders]
        if all(cache.store.get(state) is not None for cache in caches):
            return
        features = Features.load(folder)
    except OSError, ValueError, SafetensorError:
        return  # absent, half written or half pulled; DVC is about to make them again
    for cache, (_, matrix) in zip(caches, features.by_encoder(), strict=True):
        for rows in batches(range(len(matrix)), AT_ONCE):
            known = cache.get_many(features.hashes[row] for row in rows)
            new = [row for row in rows if features.hashes[row] not in known]
            cache.put([features.hashes[row] for row in new], matrix[new])
        cache.store.put([(state, b"")])  # kept with the vectors, so that it is lost with them
