"""Where an image is: on a disk or in S3."""

import io
import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tagsmith.cache.files import file_state
from tagsmith.photos.opening import MAX_BYTES, UnreadableImageError
from tagsmith.photos.s3 import S3Object

Place = str | S3Object


def state_of(place: Place) -> str | UnreadableImageError:
    """Text that changes whenever the image does."""
    if isinstance(place, S3Object):
        return place.state if place.etag else UnreadableImageError("there is no such object")
    try:
        return file_state(place)
    except OSError as error:
        return _unreadable(error)


def fetched(place: Place) -> Path | bytes:
    """What the image loader takes."""
    if isinstance(place, str):
        return Path(place)
    try:
        place.copy_to(content := io.BytesIO(), MAX_BYTES)
    except OSError as error:
        raise _unreadable(error) from error
    return content.getvalue()


@dataclass(frozen=True)
class Shared:
    """An image for another machine to read, which must find the same file at that place."""

    place: Place
    stamp: tuple[int, int] | None

    @classmethod
    def of(cls, place: Place) -> Self:
        # The folder is shared, but the links that lead to it may not be.
        return cls(os.path.realpath(place) if isinstance(place, str) else place, _stamp(place))

    def is_here(self) -> bool:
        return _stamp(self.place) == self.stamp

    def fetched(self) -> Path | bytes:
        if not self.is_here():
            raise UnreadableImageError("it changed, or a machine of the cluster has another")
        return fetched(self.place)


def _stamp(place: Place) -> tuple[int, int] | None:
    """A file's size and date. S3 checks an object's version itself."""
    with suppress(OSError):
        if isinstance(place, str):
            return (status := os.stat(place)).st_size, int(status.st_mtime)
    return None


def _unreadable(error: OSError) -> UnreadableImageError:
    return UnreadableImageError(error.strerror or str(error))
