"""Images that a program hands over, in place of files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from tagsmith.core.errors import TagsmithError
from tagsmith.photos.images import UnreadableImageError, as_pixels, load_pixels
from tagsmith.photos.orientation import upright
from tagsmith.photos.places import Place
from tagsmith.photos.s3 import S3Object, is_s3
from tagsmith.photos.walking import image_files

InMemory = bytes | Image.Image | np.ndarray
OneImage = str | os.PathLike[str] | S3Object | InMemory
Images = OneImage | Iterable[OneImage]


def each_image(images: Images) -> Iterator[Place | InMemory]:
    """One image or many, with folders replaced by the files below them."""
    if isinstance(images, str | os.PathLike):
        is_folder = is_s3(images) or os.path.isdir(images)
        yield from image_files(images) if is_folder else [os.fspath(images)]
    elif isinstance(images, bytearray | memoryview):
        yield bytes(images)
    elif isinstance(images, bytes | Image.Image | S3Object) or _is_one_array(images):
        yield images  # type: ignore[misc]
    elif isinstance(images, Iterable) and not hasattr(images, "read"):
        for image in images:
            yield from each_image(image)
    else:
        raise TagsmithError(
            f"an image is a path, bytes, a PIL image or an array, not {type(images).__name__}"
        )


def _is_one_array(images: object) -> bool:
    return isinstance(images, np.ndarray) and images.ndim < 4 and images.dtype.kind not in "OUS"


def pixels_of(image: Path | InMemory, size: int) -> np.ndarray:
    if isinstance(image, Path | bytes):
        return load_pixels(image, size)
    if isinstance(image, np.ndarray):
        return as_pixels(_from_array(image), size)
    if image.format == "JPEG" and getattr(image, "tile", None) and getattr(image, "filename", ""):
        # It is still untouched on disk, so it can get exactly its file's tags.
        return load_pixels(Path(image.filename), size)  # type: ignore[attr-defined]
    try:
        return as_pixels(upright(image), size)
    except (OSError, ValueError) as error:
        raise UnreadableImageError(f"can't be decoded: {error}") from error


def _from_array(array: np.ndarray) -> Image.Image:
    if array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,), (4,)) or not array.size:
        raise UnreadableImageError(
            f"its shape is {array.shape}; give height x width, then 3 for RGB or 4 for RGBA"
        )
    if array.dtype != np.uint8:
        if array.dtype.kind not in "fb" or not 0 <= array.min() <= array.max() <= 1:
            raise UnreadableImageError("its values must be uint8, or floats from 0 to 1")
        array = (array * 255).round().astype(np.uint8)
    return Image.fromarray(array[..., 0] if array.shape[2:] == (1,) else array)
