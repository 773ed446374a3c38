"""Embedding on a Ray cluster."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.encoders.cluster import on_cluster
from tagsmith.encoders.embedding import Compute
from tagsmith.encoders.runtime import Graph
from tagsmith.photos.identity import Photo
from tagsmith.photos.images import UnreadableImageError
from tagsmith.photos.places import Place, fetched


def compute_on_cluster(
    address: str, shared_copy: Callable[[Path], Place], encoder: Encoder
) -> Compute:
    """Workers read each photo from `shared_copy(path)`."""
    work = partial(_embed_batch, Graph(encoder.graph, encoder.output), encoder.size)
    return lambda photos: on_cluster(
        address, work, [(shared_copy(path), identity) for path, identity in photos]
    )


def _embed_batch(graph: Graph, size: int, batch: list[tuple[Place, str]]) -> list[np.ndarray]:
    return [graph(_same_photo(*listed).pixels(size)) for listed in batch]


def _same_photo(place: Place, identity: str) -> Photo:
    """Another picture's vector would stay in the cache under this identity for good."""
    try:
        if (photo := Photo(fetched(place))).rendition == identity:
            return photo
    except UnreadableImageError as error:
        raise TagsmithError(f"can't read {place} ({error}); every machine needs it") from error
    raise TagsmithError(f"{place} is not the file that was prepared; run `dvc repro` again")
