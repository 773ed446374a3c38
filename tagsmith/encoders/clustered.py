"""Embedding on a Ray cluster."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import bytes_hash, file_hash
from tagsmith.encoders.cluster import on_cluster
from tagsmith.encoders.embedding import embed
from tagsmith.encoders.runtime import Graph
from tagsmith.photos.images import UnreadableImageError, load_pixels
from tagsmith.photos.places import Place, fetched


def embed_on_cluster(
    address: str,
    shared_copy: Callable[[Path], Place],
    encoder: Encoder,
    paths: Sequence[Path],
    hashes: Sequence[str],
) -> np.ndarray:
    """Like `embed`. Workers read each image from `shared_copy(path)`."""
    hash_of = dict(zip(paths, hashes, strict=True))
    work = partial(_embed_batch, Graph(encoder.graph, encoder.output), encoder.size)

    def compute(new: list[Path]) -> Iterator[np.ndarray]:
        return on_cluster(address, work, [(shared_copy(path), hash_of[path]) for path in new])

    return embed(encoder, paths, hashes, compute)


def _embed_batch(graph: Graph, size: int, batch: list[tuple[Place, str]]) -> list[np.ndarray]:
    return [graph(load_pixels(_same_file(*listed), size)) for listed in batch]


def _same_file(place: Place, expected_hash: str) -> Path | bytes:
    """The cache is keyed by content, so another file under that name would spoil it for good."""
    try:
        image = fetched(place)
        found_hash = file_hash(image) if isinstance(image, Path) else bytes_hash(image)
    except (UnreadableImageError, OSError) as error:
        raise TagsmithError(f"can't read {place} ({error}); every machine needs it") from error
    if found_hash != expected_hash:
        raise TagsmithError(f"{place} is not the file that was prepared; run `dvc repro` again")
    return image
