"""Embedding each image once. Vectors are cached by the encoder's key and the file's content."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors import SafetensorError

from tagsmith.cache.store import Store, file_state
from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.features import RECORD, Features
from tagsmith.core.parallel import batches, threaded
from tagsmith.core.progress import progress, say
from tagsmith.encoders.runtime import Graph
from tagsmith.photos.images import UnreadableImageError, load_pixels


class EmbeddingCache:
    def __init__(self, key: str) -> None:
        self._store = Store("embeddings", key)

    def get(self, content_hash: str) -> np.ndarray | None:
        known = self._store.get(content_hash)
        return None if known is None else np.frombuffer(known, np.float32)

    def put(self, hashes: Iterable[str], vectors: Iterable[np.ndarray]) -> None:
        contents = (vector.astype(np.float32).tobytes() for vector in vectors)
        for batch in batches(zip(hashes, contents, strict=True), 16):
            self._store.put(batch)


def embed(
    encoder: Encoder,
    paths: Sequence[Path],
    hashes: Sequence[str],
    compute: Callable[[list[Path]], Iterator[np.ndarray]] | None = None,
    out: np.ndarray | None = None,
) -> np.ndarray:
    """A row per image. What the cache lacks comes from `compute`, by default on the CPU."""
    cache = EmbeddingCache(encoder.key)
    missing = {
        content: path
        for path, content in zip(paths, hashes, strict=True)
        if cache.get(content) is None
    }
    say(f"{encoder.backbone}: embedding {len(missing)} of {len(paths)} images")
    if missing:
        new = list(missing.values())
        vectors = compute(new) if compute else run_graph(encoder, new)
        cache.put(missing, progress(vectors, encoder.backbone, len(new)))
    matrix = np.empty((len(paths), encoder.width), np.float32) if out is None else out
    for row, content in enumerate(hashes):
        matrix[row] = cache.get(content)
    return matrix


def listed_pixels(path: Path, size: int) -> np.ndarray:
    """Load an image that a manifest lists, and that was therefore readable before."""
    try:
        return load_pixels(path, size)
    except UnreadableImageError as error:
        raise TagsmithError(f"{path} changed during the run ({error}); run it again") from error


def run_graph(encoder: Encoder, paths: list[Path]) -> Iterator[np.ndarray]:
    run = Graph(encoder.graph, encoder.output)
    return threaded(lambda path: run(listed_pixels(path, encoder.size)), paths)


def cache_features(folder: Path) -> None:
    """Fill the cache from saved features, such as those pulled from a teammate."""
    if not (folder / RECORD).exists():
        return
    done, state = Store("files", "cached-features"), file_state(folder / RECORD)
    if done.get(state) is None:
        try:
            features = Features.load(folder)
        except (OSError, ValueError, SafetensorError):
            return  # half written or half pulled; DVC is about to make them again
        for encoder, matrix in features.by_encoder():
            cache = EmbeddingCache(encoder.run_on(features.device).key)
            new = [row for row, content in enumerate(features.hashes) if cache.get(content) is None]
            cache.put([features.hashes[row] for row in new], matrix[new])
        done.put([(state, b"")])
