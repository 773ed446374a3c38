"""Writing DNG files, laid out as Adobe's converter does: a preview, then the sensor's data."""

import io
import struct
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ExifTags import Base as Tag

BYTE, TEXT, SHORT, LONG, SIGNED_RATIO = 1, 2, 3, 4, 10
CODES = {BYTE: "B", TEXT: "B", SHORT: "H", LONG: "I", SIGNED_RATIO: "i"}
XYZ_TO_SRGB = (32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570)  # in 10,000ths
WHITE, DAYLIGHT = 16383, 21
Fields = dict[int, tuple[int, bytes | list[int]]]


def write_dng(
    path: Path,
    scene: Image.Image,
    preview: Image.Image | bytes | None = None,
    orientation: int = 1,
    taken: str | None = None,
) -> Path:
    """The sensor sees `scene` in sRGB's primaries. A preview in bytes is a JPEG file."""
    if isinstance(preview, Image.Image):
        preview.save(file := io.BytesIO(), "JPEG", quality=90)
        preview = file.getvalue()
    content = bytearray(b"II*\0\0\0\0\0")
    camera: Fields = {
        Tag.Make: (TEXT, b"Example\0"),
        Tag.Model: (TEXT, b"Camera\0"),
        Tag.Orientation: (SHORT, [orientation]),
        Tag.DNGVersion: (BYTE, [1, 4, 0, 0]),
        Tag.UniqueCameraModel: (TEXT, b"Example Camera\0"),
        Tag.ColorMatrix1: (SIGNED_RATIO, [n for value in XYZ_TO_SRGB for n in (value, 10_000)]),
        Tag.AsShotNeutral: (SHORT, [1, 1, 1]),
        Tag.CalibrationIlluminant1: (SHORT, [DAYLIGHT]),
    }
    if taken:
        camera[Tag.DateTimeOriginal] = TEXT, taken.encode() + b"\0"
    first = _sensor(content, scene)
    if preview:
        first = _preview(content, preview) | {Tag.SubIFDs: (LONG, [_directory(content, first)])}
    struct.pack_into("<I", content, 4, _directory(content, first | camera))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def _sensor(content: bytearray, scene: Image.Image) -> Fields:
    levels = np.arange(256) / 255
    light = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    colours = (light * WHITE).round().astype("<u2")[np.asarray(scene.convert("RGB"))]
    mosaic = colours[..., 1].copy()
    mosaic[::2, ::2], mosaic[1::2, 1::2] = colours[::2, ::2, 0], colours[1::2, 1::2, 2]
    return _picture(content, mosaic.tobytes(), scene.size) | {
        Tag.NewSubfileType: (LONG, [0]),
        Tag.BitsPerSample: (SHORT, [16]),
        Tag.Compression: (SHORT, [1]),
        Tag.PhotometricInterpretation: (SHORT, [32803]),
        Tag.SamplesPerPixel: (SHORT, [1]),
        Tag.CFARepeatPatternDim: (SHORT, [2, 2]),
        0x828E: (BYTE, [0, 1, 1, 2]),  # red, green, green, blue
        Tag.WhiteLevel: (SHORT, [WHITE]),
    }


def _preview(content: bytearray, jpeg: bytes) -> Fields:
    return _picture(content, jpeg, Image.open(io.BytesIO(jpeg)).size) | {
        Tag.NewSubfileType: (LONG, [1]),
        Tag.BitsPerSample: (SHORT, [8, 8, 8]),
        Tag.Compression: (SHORT, [7]),
        Tag.PhotometricInterpretation: (SHORT, [6]),
        Tag.SamplesPerPixel: (SHORT, [3]),
    }


def _picture(content: bytearray, data: bytes, size: tuple[int, int]) -> Fields:
    return {
        Tag.ImageWidth: (LONG, [size[0]]),
        Tag.ImageLength: (LONG, [size[1]]),
        Tag.RowsPerStrip: (LONG, [size[1]]),
        Tag.StripOffsets: (LONG, [_append(content, data)]),
        Tag.StripByteCounts: (LONG, [len(data)]),
    }


def _directory(content: bytearray, fields: Fields) -> int:
    table = struct.pack("<H", len(fields))
    for tag, (kind, values) in sorted(fields.items()):
        data = struct.pack(f"<{len(values)}{CODES[kind]}", *values)
        place = data if len(data) <= 4 else struct.pack("<I", _append(content, data))
        table += struct.pack(
            "<HHI4s", tag, kind, len(values) // (1 + (kind == SIGNED_RATIO)), place
        )
    return _append(content, table + bytes(4))


def _append(content: bytearray, data: bytes) -> int:
    """Return where it starts, which must be at an even offset."""
    start = len(content)
    content += data + bytes(len(data) % 2)
    return start
