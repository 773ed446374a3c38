"""Colour profiles. The backbones learned from sRGB, and browsers assume it."""

import io
import struct
from contextlib import suppress
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, ImageCms

from tagsmith.core.hashing import bytes_hash

MODES = {b"RGB ": "RGB", b"GRAY": "L", b"CMYK": "CMYK"}
SAME_AS_SRGB = 1
"""The mean change, in levels of 255. sRGB's many profiles differ by their rounding."""
UNCALIBRATED = 0xFFFF
D50 = (0.96420, 1.0, 0.82491)
ADOBE_RGB_PRIMARIES = (
    (0.60974, 0.31111, 0.01947),
    (0.20528, 0.62567, 0.06087),
    (0.14919, 0.06322, 0.74457),
)


class Conversion(NamedTuple):
    """From one profile to sRGB."""

    mode: str
    transform: ImageCms.ImageCmsTransform
    name: str
    """A hash of the profile."""

    def __call__(self, image: Image.Image) -> Image.Image:
        converted = self.transform.apply(image)
        converted.info = {}
        return converted


def conversion_for(image: Image.Image) -> Conversion | None:
    """None for sRGB, and for a profile that is damaged or doesn't fit, as in a viewer."""
    profile = image.info.get("icc_profile") or (_says_adobe_rgb(image) and adobe_rgb())
    conversion = _conversion(profile) if isinstance(profile, bytes) else None
    mode = image.mode if image.mode in ("CMYK", "LAB") else Image.getmodebase(image.mode)
    return conversion if conversion and conversion.mode == mode.replace("P", "RGB") else None


def _says_adobe_rgb(image: Image.Image) -> bool:
    """Cameras embed no profile. They say so in the Exif, as the DCF standard has it."""
    with suppress(Exception):  # damaged Exif fails in many ways
        if b"R03\0" in image.info.get("exif", b""):  # quicker than parsing it
            exif = image.getexif()
            space = exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.ColorSpace)
            index = exif.get_ifd(ExifTags.IFD.Interop).get(ExifTags.Interop.InteropIndex)
            return (space, index) == (UNCALIBRATED, "R03")
    return False


@lru_cache(maxsize=32)
def _conversion(profile: bytes) -> Conversion | None:
    try:
        mode = MODES[profile[16:20]]
        transform = ImageCms.buildTransform(
            io.BytesIO(profile),
            ImageCms.createProfile("sRGB"),
            mode,
            "RGB",
            ImageCms.Intent.RELATIVE_COLORIMETRIC,
            ImageCms.Flags.BLACKPOINTCOMPENSATION,
        )
    except KeyError, ImageCms.PyCMSError:
        return None
    steps = np.arange(0, 256, 15, dtype=np.uint8)
    cube = np.stack(np.meshgrid(steps, steps, steps), axis=-1).reshape(1, -1, 3)
    swatches = Image.fromarray(cube).convert(mode)
    change = np.asarray(transform.apply(swatches), int) - np.asarray(swatches.convert("RGB"))
    if np.abs(change).mean() <= SAME_AS_SRGB:
        return None
    return Conversion(mode, transform, bytes_hash(profile[128:])[:8])


@cache
def adobe_rgb() -> bytes:
    """The least that an ICC profile of version 2 needs: a white, three primaries and a gamma."""

    def colour(xyz: tuple[float, ...]) -> bytes:
        return struct.pack(">4s4x3i", b"XYZ ", *(round(65536 * value) for value in xyz))

    tags = {b"wtpt": colour(D50)}
    for channel, primary in zip((b"r", b"g", b"b"), ADOBE_RGB_PRIMARIES, strict=True):
        tags[channel + b"XYZ"] = colour(primary)
        tags[channel + b"TRC"] = struct.pack(">4s4xIH2x", b"curv", 1, 563)  # in 256ths
    start, table, data = 132 + 12 * len(tags), b"", b""
    for name, value in tags.items():
        table += struct.pack(">4sII", name, start + len(data), len(value))
        data += value
    header = struct.pack(">I4xB3x12s12x4s28x", start + len(data), 2, b"mntrRGB XYZ ", b"acsp")
    return (
        (header + colour(D50)[8:]).ljust(128, b"\0") + struct.pack(">I", len(tags)) + table + data
    )
