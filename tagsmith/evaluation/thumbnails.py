"""Small pictures, inlined so that the report is one file."""

import base64
import io
from collections.abc import Iterable
from pathlib import Path

from PIL.Image import Image

from tagsmith.core.parallel import threaded
from tagsmith.photos.images import UnreadableImageError, load_image

SIDE = 240


def thumbnails(root: Path, images: Iterable[str]) -> dict[str, str]:
    """A data URI for each image, by its path below `root`."""
    names = list(dict.fromkeys(images))
    return dict(zip(names, threaded(lambda name: _data_uri(root / name), names), strict=True))


def _data_uri(path: Path) -> str:
    try:
        image = load_image(path, SIDE)
    except UnreadableImageError:
        return "data:,"
    return "data:image/jpeg;base64," + base64.b64encode(as_jpeg(image, SIDE, quality=72)).decode()


def as_jpeg(image: Image, side: int, quality: int) -> bytes:
    image.thumbnail((side, side))
    image.info = {}  # a report gets passed around, and metadata may say where a photo was taken
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()
