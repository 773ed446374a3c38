"""A photo's identity: a hash of its picture, without its name or its metadata.

Splits, answers and embeddings are stored under it, so it must never change for a given picture.
"""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image
from xxhash import xxh3_128

from tagsmith.core.errors import TagsmithError
from tagsmith.core.hashing import bytes_hash
from tagsmith.photos.images import UnreadableImageError, as_pixels, decode, opened, read_file

START_OF_IMAGE, START_OF_SCAN, END_OF_IMAGE = b"\xff\xd8\xff", 0xDA, b"\xff\xd9"
METADATA = {*range(0xE0, 0xEE), 0xEF, 0xFE}  # comments, and each APPn but Adobe's colour transform
USUAL_SIZE = 224


class Photo:
    """A file that is read once, so that what is identified is what is decoded."""

    def __init__(self, source: Path | bytes) -> None:
        self.content = read_file(source) if isinstance(source, Path) else source
        self.is_jpeg = self.content.startswith(START_OF_IMAGE)
        self._decoded: dict[int, Image.Image] = {}

    @cached_property
    def identity(self) -> str:
        if self.is_jpeg:
            return self._jpeg_identity()
        image = self.decoded(USUAL_SIZE)
        form = image.mode, image.size, image.getpalette(), image.info.get("transparency")
        return xxh3_128(repr(form).encode() + image.tobytes()).hexdigest()

    @property
    def file_hash(self) -> str:
        return bytes_hash(self.content)

    def decoded(self, size: int) -> Image.Image:
        if size not in self._decoded:
            self._decoded[size] = decode(self.content, size)
        return self._decoded[size]

    def pixels(self, size: int) -> np.ndarray:
        return as_pixels(self.decoded(size), size)

    def _jpeg_identity(self) -> str:
        """From the compressed data, which costs next to nothing beside decoding it."""
        with opened(self.content) as image:
            orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        picture = xxh3_128(bytes([int(orientation) if orientation in range(2, 9) else 1]))
        content, at = memoryview(self.content), 2
        while at + 4 < len(content) and (marker := content[at + 1]) != START_OF_SCAN:
            if content[at] != 0xFF or marker in (0xFF, 0):  # padding
                at += 1
                continue
            end = at + 2 + int.from_bytes(content[at + 2 : at + 4])
            if marker not in METADATA:
                picture.update(content[at:end])
            at = end
        end = self.content.find(END_OF_IMAGE, at)  # a trailer may follow, such as a phone's video
        picture.update(content[at : end if end > 0 else None])
        return picture.hexdigest()


class ListedPhoto(NamedTuple):
    """A photo of a manifest, which was readable when that was made."""

    path: Path
    identity: str

    def pixels(self, size: int) -> np.ndarray:
        """Refused for another picture, whose results would be cached under this identity."""
        try:
            if (photo := Photo(self.path)).identity == self.identity:
                return photo.pixels(size)
            reason = "it is another picture now"
        except UnreadableImageError as error:
            reason = str(error)
        raise TagsmithError(f"{self.path} changed during the run ({reason}); run it again")


def listed_photos(paths: list[Path], identities: list[str]) -> list[ListedPhoto]:
    return list(map(ListedPhoto, paths, identities))
