"""The one image loader, for training, tagging and serving."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageFile, ImageOps

from tagsmith.core.errors import TagsmithError

REDUCING_GAP = 3
MAX_PIXELS = 500_000_000
MAX_BYTES = 2 * 1024**3
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF", "HEIF")


pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # about odd metadata


class UnreadableImageError(TagsmithError):
    """Its message is the reason alone; whoever reports it knows the path."""


def read_file(path: Path) -> bytes:
    check_size(path)
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnreadableImageError(error.strerror or str(error)) from error


def check_size(path: Path) -> None:
    """Refuse a file that can't be an image, before any of it is read."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise UnreadableImageError(error.strerror or str(error)) from error
    if not path.is_file():
        raise UnreadableImageError("not a file, or a folder that can't be read")
    if size == 0:
        raise UnreadableImageError("the file is empty")
    if size > MAX_BYTES:
        raise UnreadableImageError(f"the file is over the limit of {MAX_BYTES // 1024**3} GiB")


@contextmanager
def opened(source: Path | bytes) -> Iterator[ImageFile.ImageFile]:
    """Open an image within the limits. Whatever goes wrong while it is read gets a reason."""
    if isinstance(source, Path):
        check_size(source)
    too_large = f"the image is over the limit of {MAX_PIXELS // 10**6} megapixels"
    file = io.BytesIO(source) if isinstance(source, bytes) else source
    try:
        with Image.open(file, formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise UnreadableImageError(too_large)
            yield image
    except UnreadableImageError:
        raise
    except Image.DecompressionBombError as error:
        raise UnreadableImageError(too_large) from error
    except Image.UnidentifiedImageError as error:
        raise UnreadableImageError("not an image in a known format") from error
    except Exception as error:  # decoders fail on damaged files in every way there is
        raise UnreadableImageError(f"can't be decoded: {str(error).strip()}") from error


def decode(source: Path | bytes, size: int) -> Image.Image:
    """Upright, in its own mode. A large JPEG is decoded only as finely as `size` needs."""
    with opened(source) as image:
        image.draft(None, (size, size))
        ImageOps.exif_transpose(image, in_place=True)
        image.load()
        return image


def load_image(source: Path | bytes, size: int) -> Image.Image:
    return as_rgb(decode(source, size))


def load_pixels(source: Path | bytes, size: int) -> np.ndarray:
    return as_pixels(decode(source, size), size)


def as_pixels(image: Image.Image, size: int) -> np.ndarray:
    """size x size x 3 bytes. The picture is stretched, not cropped: tags lie at its edges too."""
    stretched = as_rgb(image).resize((size, size), Image.Resampling.BICUBIC, None, REDUCING_GAP)
    return np.asarray(stretched)


def preprocessing(size: int) -> dict[str, object]:
    """`load_pixels` spelled out, for programs that have Pillow and no tagsmith."""
    steps = (
        "image.draft(None, draft), which decodes a large JPEG or HEIC coarsely",
        "ImageOps.exif_transpose",
        "scale greys of over 8 bits so that the top of their even bit depth is 255",
        "lay any transparency over the background, and convert to RGB",
        "image.resize((size, size), resample, reducing_gap=reducing_gap)",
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


def as_rgb(image: Image.Image) -> Image.Image:
    try:
        if image.mode.startswith(("I", "F")):
            image = _as_bytes(image)
        if image.has_transparency_data:
            white = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(white, image.convert("RGBA"))
        return image.convert("RGB")
    except (ValueError, OSError) as error:
        raise UnreadableImageError(f"can't be decoded: {error}") from error


def _as_bytes(image: Image.Image) -> Image.Image:
    """Scale deep greys to 8 bits; Pillow's own conversion clips them to white."""
    values = np.nan_to_num(np.asarray(image, np.float32)).clip(min=0)
    peak = float(values.max())
    # Scanners put 12 or 14 bits in a 16-bit file, so white is the next even bit depth.
    white = next((top for top in (1, 255, 1023, 4095, 16383, 65535) if peak <= top), peak)
    return Image.fromarray((values * (255 / white)).round().astype(np.uint8))
