"""A photo's identity: a hash of its picture, without its name or its metadata.

Splits, answers and embeddings are stored under it, so it must never change for a given picture.
"""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from xxhash import xxh3_128

from tagsmith.core.errors import TagsmithError
from tagsmith.core.hashing import bytes_hash
from tagsmith.photos import jpeg, jpeg_2000, jpeg_xl
from tagsmith.photos.colours import conversion_for
from tagsmith.photos.images import as_pixels, decode
from tagsmith.photos.opening import UnreadableImageError, opened_picture, read_picture
from tagsmith.photos.orientation import orientation_of

USUAL_SIZE = 224


class Photo:
    """A file that is read once, so that what is identified is what is decoded."""

    def __init__(self, source: Path | bytes) -> None:
        self._picture = read_picture(source)
        self.content = self._picture.content
        self.is_jpeg = self.content.startswith(jpeg.START)
        self._decoded: dict[int, Image.Image] = {}

    @cached_property
    def identity(self) -> str:
        if self._picture.identity:
            return self._picture.identity
        if self.is_jpeg:
            orientation = self._picture.orientation or orientation_of(self._described)
            return jpeg.picture_hash(self.content, orientation)
        image = self.decoded(USUAL_SIZE)
        for codec in (jpeg_xl, jpeg_2000):  # their pixels may differ from processor to processor
            if self.content.startswith(codec.SIGNATURES):
                picture = xxh3_128(bytes([orientation_of(image)]))
                picture.update(codec.codestream(self.content))
                return picture.hexdigest()
        form = image.mode, image.size, image.getpalette(), image.info.get("transparency")
        return xxh3_128(repr(form).encode() + image.tobytes()).hexdigest()

    @cached_property
    def rendition(self) -> str:
        """What its vectors are cached under: the identity, and any colour profile but sRGB's."""
        conversion = conversion_for(self._described)
        return f"{self.identity}-{conversion.name}" if conversion else self.identity

    @property
    def file_hash(self) -> str:
        return bytes_hash(self.content)

    def decoded(self, size: int) -> Image.Image:
        if size not in self._decoded:
            self._decoded[size] = decode(self._picture, size)
        return self._decoded[size]

    def pixels(self, size: int) -> np.ndarray:
        return as_pixels(self.decoded(size), size)

    @cached_property
    def _described(self) -> Image.Image:
        """For its metadata. A JPEG is not decoded for that."""
        if not self.is_jpeg:
            return self.decoded(USUAL_SIZE)
        with opened_picture(self._picture) as image:
            return image


class ListedPhoto(NamedTuple):
    """A photo of a manifest, which was readable when that was made."""

    path: Path
    identity: str
    """With its colour profile, as in `Photo.rendition`."""

    def pixels(self, size: int) -> np.ndarray:
        """Refused for another picture, whose results would be cached under this identity."""
        try:
            if (photo := Photo(self.path)).rendition == self.identity:
                return photo.pixels(size)
            reason = "it is another picture now"
        except UnreadableImageError as error:
            reason = str(error)
        raise TagsmithError(f"{self.path} changed during the run ({reason}); run it again")


def listed_photos(paths: list[Path], renditions: list[str]) -> list[ListedPhoto]:
    return list(map(ListedPhoto, paths, renditions, strict=True))
