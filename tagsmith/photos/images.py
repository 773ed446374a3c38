"""The one image loader, for training, tagging and serving."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageFile, Jpeg2KImagePlugin, PngImagePlugin

from tagsmith.core.errors import TagsmithError
from tagsmith.photos import jpeg, jpeg_2000, jpeg_xl, png, stand_in
from tagsmith.photos.colours import conversion_for
from tagsmith.photos.kinds import is_raw
from tagsmith.photos.orientation import UPRIGHT, upright
from tagsmith.photos.raw import Picture, looks_raw, raw_picture

REDUCING_GAP = 3
MAX_PIXELS = 500_000_000
MAX_BYTES = 2 * 1024**3
FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "TIFF", "BMP", "AVIF", "HEIF", "JPEG2000")
Source = Path | bytes | Picture


pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # editors' XMP runs to megabytes
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module="PIL")  # about odd metadata


class UnreadableImageError(TagsmithError):
    """Its message is the reason alone; whoever reports it knows the path."""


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
def _with_reasons() -> Iterator[None]:
    try:
        yield
    except UnreadableImageError:
        raise
    except Image.DecompressionBombError as error:
        limit = f"{MAX_PIXELS // 10**6} megapixels"
        raise UnreadableImageError(f"the image is over the limit of {limit}") from error
    except Image.UnidentifiedImageError as error:
        raise UnreadableImageError("not an image in a known format") from error
    except Exception as error:  # decoders fail on damaged files in every way there is
        refusal = getattr(error, "strerror", None)
        raise UnreadableImageError(refusal or f"can't be decoded: {str(error).strip()}") from error


def read_picture(source: Source) -> Picture:
    """A file's content or, for a RAW file, that of the picture which it shows."""
    if isinstance(source, Picture):
        return source
    with _with_reasons(), _as_file(source) as file:
        signs = _signs_of_raw(source, file)
        if any(signs) and (raw := raw_picture(_for_c(source), MAX_PIXELS)):
            return raw
        if all(signs):  # Pillow would take its thumbnail for the photo
            raise UnreadableImageError("a RAW file that is damaged, or of an unknown kind")
        return Picture(_all_of(file))


def _as_file(source: Path | bytes) -> BinaryIO:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    check_size(source)
    return source.open("rb")


def _signs_of_raw(source: Path | bytes, file: BinaryIO) -> tuple[bool, bool]:
    """In its name, and in its content."""
    return isinstance(source, Path) and is_raw(source), looks_raw(file)


def _for_c(source: Path | bytes) -> str | bytes:
    """By name, LibRaw and Exiv2 read only the parts that they need. The name must be UTF-8."""
    if isinstance(source, bytes):
        return source
    name = str(source)
    return name if name.encode(errors="replace").decode() == name else source.read_bytes()


@contextmanager
def opened(source: Path | bytes) -> Iterator[ImageFile.ImageFile]:
    """For its metadata alone. Whatever goes wrong while that is read gets a reason."""
    with _with_reasons(), _as_file(source) as file:
        is_foreign = any(_signs_of_raw(source, file)) or _head(file).startswith(stand_in.SIGNATURES)
        with stand_in.stand_in(_for_c(source)) if is_foreign else _open(file) as image:
            yield image


@contextmanager
def opened_picture(picture: Picture) -> Iterator[ImageFile.ImageFile]:
    with _with_reasons(), _open(io.BytesIO(picture.content)) as image:
        yield image


def _open(file: BinaryIO) -> ImageFile.ImageFile:
    if _head(file).startswith(jpeg_xl.SIGNATURES):
        return _open_jpeg_xl(_all_of(file))
    try:
        image = Image.open(file, formats=FORMATS)
    except Exception:
        image = Image.open(io.BytesIO(_without_odd_metadata(_all_of(file))), formats=FORMATS)
    _check_pixels(image.width * image.height)
    return image


def _open_jpeg_xl(content: bytes) -> ImageFile.ImageFile:
    import pillow_jxl

    header = jpeg_xl.header_of(content)
    _check_pixels(header.pixels)
    try:
        image = pillow_jxl.JpegXLImagePlugin.JXLImageFile(io.BytesIO(content))
    except RuntimeError as error:  # its own words are for its developers
        raise OSError("it is damaged, or a kind of JPEG XL that libjxl lacks") from error
    if header.orientation != UPRIGHT and not image.jpeg:
        image.getexif()[ExifTags.Base.Orientation] = UPRIGHT  # the decoder has turned it
    return image


def _head(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read(16)


def _all_of(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()


def _check_pixels(count: int) -> None:
    if count > MAX_PIXELS:
        raise Image.DecompressionBombError


def _without_odd_metadata(content: bytes) -> bytes:
    """Pillow refuses a file for faults in it that viewers never see."""
    if content.startswith(jpeg.START):
        return jpeg.without_odd_metadata(content)
    return png.without_odd_metadata(content) if content.startswith(png.START) else content


def decode(source: Source, size: int) -> Image.Image:
    """Upright, in its own mode. A large JPEG is decoded only as finely as `size` needs."""
    picture = read_picture(source)
    try:
        return _decode(picture, size)
    except UnreadableImageError as error:
        content = _without_odd_metadata(picture.content)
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
