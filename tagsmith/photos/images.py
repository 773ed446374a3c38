"""The one image loader, for training, tagging and serving."""

from pathlib import Path

import numpy as np
from PIL import Image, Jpeg2KImagePlugin

from tagsmith.photos import jpeg, jpeg_2000
from tagsmith.photos.colours import conversion_for
from tagsmith.photos.opening import (
    Source,
    UnreadableImageError,
    opened_picture,
    read_picture,
    without_odd_metadata,
)
from tagsmith.photos.orientation import upright
from tagsmith.photos.raw import Picture

REDUCING_GAP = 3


def decode(source: Source, size: int) -> Image.Image:
    """Upright, in its own mode. A large JPEG is decoded only as finely as `size` needs."""
    picture = read_picture(source)
    try:
        return _decode(picture, size)
    except UnreadableImageError as error:
        content = without_odd_metadata(picture.content)
        if content.startswith(jpeg.START) and "truncated" in str(error):
            content = jpeg.ended(content)
        if content == picture.content:
            raise
    return _decode(picture._replace(content=content), size)


def _decode(picture: Picture, size: int) -> Image.Image:
    with opened_picture(picture) as image:
        image.draft(None, (size, size))
        if isinstance(image, Jpeg2KImagePlugin.Jpeg2KImageFile):
            jpeg_2000.prepare(image, picture.content, size)
        return upright(image, picture.orientation)


def load_image(source: Path | bytes, size: int) -> Image.Image:
    return as_rgb(decode(source, size))


def load_pixels(source: Path | bytes, size: int) -> np.ndarray:
    return as_pixels(decode(source, size), size)


def as_pixels(image: Image.Image, size: int) -> np.ndarray:
    """size x size x 3 bytes. The picture is stretched, not cropped: tags lie at its edges too."""
    return np.asarray(as_rgb(image, stretched_to=size))


def preprocessing(size: int) -> dict[str, object]:
    """`load_pixels` spelled out, for programs that have Pillow and no tagsmith."""
    steps = (
        "of a RAW file, take the embedded preview",
        "image.draft(None, draft), which decodes a large JPEG or HEIC coarsely",
        "ImageOps.exif_transpose",
        "scale greys of over 8 bits so that the top of their even bit depth is 255",
        "lay any transparency over the background, and convert to RGB",
        "image.resize((size, size), resample, reducing_gap=reducing_gap)",
        "convert any colour profile but sRGB's to sRGB: relative colorimetric, with black point",
        "stack as uint8, images x size x size x 3",
    )
    return {
        "size": size,
        "draft": [size, size],
        "background": "white",
        "resample": "BICUBIC",
        "reducing_gap": REDUCING_GAP,
        "steps": "; ".join(steps),
    }


def as_rgb(image: Image.Image, stretched_to: int | None = None) -> Image.Image:
    """In sRGB. Colours are converted last, when there are fewest pixels."""
    to_srgb = conversion_for(image)
    try:
        if image.mode.startswith(("I", "F")):
            image = _as_bytes(image)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        image = image.convert(to_srgb.mode if to_srgb else "RGB")
        if side := stretched_to:
            image = image.resize((side, side), Image.Resampling.BICUBIC, None, REDUCING_GAP)
        return to_srgb(image) if to_srgb else image
    except (ValueError, OSError) as error:
        raise UnreadableImageError(f"can't be decoded: {error}") from error


def _as_bytes(image: Image.Image) -> Image.Image:
    """Scale deep greys to 8 bits; Pillow's own conversion clips them to white."""
    values = np.nan_to_num(np.asarray(image, np.float32)).clip(min=0)
    peak = float(values.max())
    # Scanners put 12 or 14 bits in a 16-bit file, so white is the next even bit depth.
    white = next((top for top in (1, 255, 1023, 4095, 16383, 65535) if peak <= top), peak)
    return Image.fromarray((values * (255 / white)).round().astype(np.uint8))
