"""From photos' files to a model's vectors, embedding no picture twice."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from tagsmith.core.parallel import batches, threaded, timely_batches
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.encoders.runtime import GPU_BATCH
from tagsmith.photos.identity import Photo
from tagsmith.photos.images import UnreadableImageError
from tagsmith.photos.inventory import identities_by_state
from tagsmith.photos.places import Place, fetched
from tagsmith.photos.s3 import S3Object
from tagsmith.tagging.model import Model, Outcome, Vectors, joined, one_blas_thread, or_error

BATCH = 128
File = tuple[str, Place]
"""With its state."""


@dataclass
class _Read:
    state: str
    rendition: str
    vectors: Vectors
    pixels: np.ndarray | None = None
    """Where it needs more vectors."""
    stored: set[int] = field(default_factory=set)
    """Which of its vectors the cache has."""


def embed_files(model: Model, files: list[File]) -> Iterator[list[Outcome]]:
    """What is new is cached a batch at a time."""
    caches = [EmbeddingCache(encoder.key) for encoder in model.bundle.encoders]
    identities = identities_by_state()
    known = identities.get_many(state for state, _ in files)
    read = or_error(partial(_read, model, caches, known))
    embedded: Iterator[list[_Read | UnreadableImageError]]
    if model.could_use_gpu:
        in_batches = batches(threaded(read, files, ahead=3 * GPU_BATCH), GPU_BATCH)
        embedded = map(partial(_embed_together, model), in_batches)
    else:
        embedded = timely_batches(threaded(lambda file: _embed(model, read(file)), files), BATCH)
    while True:
        with one_blas_thread():  # for the shortcut, and not while the caller has its turn
            if not (batch := next(embedded, [])):
                return
        done = [photo for photo in batch if isinstance(photo, _Read)]
        for number, cache in enumerate(caches):
            new = [photo for photo in done if number in photo.vectors.keys() - photo.stored]
            cache.put([photo.rendition for photo in new], [photo.vectors[number] for photo in new])
        identities.put((p.state, p.rendition.encode()) for p in done if p.state not in known)
        yield [joined(photo.vectors) if isinstance(photo, _Read) else photo for photo in batch]


def _read(model: Model, caches: list[EmbeddingCache], known: dict[str, bytes], file: File) -> _Read:
    def cached(rendition: str) -> _Read:
        found = {
            n: v for n, cache in enumerate(caches) for v in cache.get_many([rendition]).values()
        }
        return _Read(state, rendition, found, stored=set(found))

    state, place = file
    if state in known and model.can_score((read := cached(known[state].decode())).vectors):
        return read
    photo = Photo(fetched(place))
    read = cached(photo.rendition)
    if len(read.vectors) < len(caches) and photo.rendition == photo.identity:  # no colour profile
        old_key = {photo.identity: state if isinstance(place, S3Object) else photo.file_hash}
        for number, cache in enumerate(caches):
            if number not in read.vectors and (old := cache.released(old_key)):
                read.vectors[number] = old[photo.identity]
    if not model.can_score(read.vectors):
        read.pixels = photo.pixels(model.bundle.size)
    return read


def _embed(model: Model, photo: _Read | UnreadableImageError) -> _Read | UnreadableImageError:
    if isinstance(photo, _Read) and photo.pixels is not None:
        model.complete(photo.vectors, photo.pixels)
        photo.pixels = None
    return photo


def _embed_together(
    model: Model, batch: list[_Read | UnreadableImageError]
) -> list[_Read | UnreadableImageError]:
    waiting = [p for p in batch if isinstance(p, _Read)]
    model.complete_together([(p.vectors, p.pixels) for p in waiting if p.pixels is not None])
    return batch
