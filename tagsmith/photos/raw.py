"""Camera RAW files, through LibRaw: the camera's own preview, or else the sensor's data."""

import io
from contextlib import suppress
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag
from xxhash import xxh3_128

from tagsmith.photos import jpeg, tiff
from tagsmith.photos.orientation import ON_ITS_SIDE, UPRIGHT

if TYPE_CHECKING:
    from rawpy import RawPy

SMALLEST_PREVIEW = 384
"""Its shorter side. One rule for every use, so that people see what the model sees."""
PADDING = 4096
"""Bytes that may follow a preview's end."""
OWN_SIGNATURES = (b"FUJIFILM", b"IIRO", b"IIRS", b"MMOR", b"IIU\0", b"\0MRM", b"FOVb")
CANONS_SIGNATURES = {4: b"ftypcrx ", 6: b"HEAPCCDR", 8: b"CR\x02\0"}
COLOUR_FILTER_ARRAY = 32803
ORIENTATION_OF_FLIP = (1, 2, 4, 3, 5, 8, 6, 7)


class Picture(NamedTuple):
    """An ordinary image file, and what the file that it came from knows better."""

    content: bytes
    orientation: int | None = None
    identity: str | None = None


def looks_raw(file: BinaryIO) -> bool:
    """By content, since bytes have no name. Most are TIFFs whose first picture is a thumbnail."""
    head = file.read(16)
    if head.startswith(OWN_SIGNATURES) or any(
        head.startswith(mark, at) for at, mark in CANONS_SIGNATURES.items()
    ):
        return True
    fields = tiff.first_directory(file)
    return Tag.DNGVersion in fields or (
        Tag.Make in fields
        and (
            Tag.SubIFDs in fields
            or fields.get(Tag.NewSubfileType) == 1
            or fields.get(Tag.PhotometricInterpretation) in (None, COLOUR_FILTER_ARRAY)
        )
    )


def raw_picture(source: str | bytes, max_pixels: int) -> Picture | None:
    """None if LibRaw does not take it for a RAW file. Of a path, only what is needed is read."""
    import rawpy

    try:
        raw = rawpy.imread(io.BytesIO(source) if isinstance(source, bytes) else source)
    except rawpy.LibRawFileUnsupportedError, rawpy.LibRawIOError:
        return None
    with raw:
        if raw.sizes.raw_width * raw.sizes.raw_height > max_pixels:
            raise Image.DecompressionBombError
        try:
            return _preview(raw) or _developed(raw)
        except rawpy.LibRawError as error:
            raise OSError(
                "it has no large preview, and its sensor's data is damaged or of an unknown kind"
            ) from error


def _preview(raw: RawPy) -> Picture | None:
    sizes = raw.sizes
    with suppress(Exception):  # there is none, or it is damaged
        data = raw.extract_thumb().data
        content = data if isinstance(data, bytes) else _as_file(data)
        with Image.open(io.BytesIO(content), formats=["JPEG", "BMP"]) as image:
            is_large = min(image.size) >= min(SMALLEST_PREVIEW, sizes.width, sizes.height)
            orientation = ORIENTATION_OF_FLIP[sizes.flip]
            # Most lie as the sensor does, but some cameras and editors store theirs upright.
            shapes_differ = (image.width - image.height) * (sizes.width - sizes.height) < 0
            if orientation in ON_ITS_SIDE and shapes_differ:
                orientation = UPRIGHT
            if image.format == "JPEG" and jpeg.END not in content[-PADDING:]:
                image.draft(None, (1, 1))
                image.load()  # which fails if it was cut short
        return Picture(content, orientation) if is_large else None
    return None


def _developed(raw: RawPy) -> Picture:
    """It is known by the sensor's data, since another LibRaw may develop that differently."""
    sensor = xxh3_128(bytes([raw.sizes.flip]))
    sensor.update(np.ascontiguousarray(raw.raw_image).data)
    is_large = min(raw.sizes.width, raw.sizes.height) >= 2 * SMALLEST_PREVIEW
    pixels = raw.postprocess(half_size=is_large, use_camera_wb=True, gamma=(2.4, 12.92))
    return Picture(_as_file(pixels), UPRIGHT, sensor.hexdigest())


def _as_file(pixels: np.ndarray) -> bytes:
    Image.fromarray(pixels.squeeze()).save(file := io.BytesIO(), "BMP")
    return file.getvalue()
