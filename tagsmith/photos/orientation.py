"""Which way up a picture is stored, as Exif's numbers from 1 to 8."""

import io
from contextlib import suppress

from PIL import ExifTags, Image

from tagsmith.photos.tiff import first_directory

UPRIGHT = 1
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
ON_ITS_SIDE = (5, 6, 7, 8)


def orientation_of(image: Image.Image) -> int:
    said = None
    with suppress(Exception):  # damaged Exif fails in many ways, and viewers pass over it
        said = image.getexif().get(ExifTags.Base.Orientation)
    if said is None and isinstance(exif := image.info.get("exif"), bytes):
        fields = first_directory(io.BytesIO(exif.removeprefix(b"Exif\0\0")))
        said = fields.get(ExifTags.Base.Orientation)
    return int(said) if said in TURNS else UPRIGHT


def upright(image: Image.Image, orientation: int | None = None) -> Image.Image:
    """By its own orientation, unless one is given."""
    image.load()  # this turns a TIFF, and finds any Exif that follows a PNG's pixels
    turn = TURNS.get(orientation or orientation_of(image))
    return image if turn is None else image.transpose(turn)
