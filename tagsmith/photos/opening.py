"""Opening a file of any format, within the limits, with a reason for whatever goes wrong."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import pillow_heif
from PIL import ExifTags, Image, ImageFile, PngImagePlugin

from tagsmith.core.errors import TagsmithError
from tagsmith.photos import jpeg, jpeg_xl, png, stand_in
from tagsmith.photos.kinds import is_raw
from tagsmith.photos.orientation import UPRIGHT
from tagsmith.photos.raw import Picture, looks_raw, raw_picture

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


def _check_size(path: Path) -> None:
    """Refuse a file that can't be an image, before any of it is read."""
    size = path.stat().st_size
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
    _check_size(source)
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
        image = Image.open(io.BytesIO(without_odd_metadata(_all_of(file))), formats=FORMATS)
    _check_pixels(image.width * image.height)
    return image


def _open_jpeg_xl(content: bytes) -> ImageFile.ImageFile:
    from tagsmith.photos.jpeg_xl_decoder import JpegXlFile

    header = jpeg_xl.header_of(content)
    _check_pixels(header.pixels)
    try:
        image = JpegXlFile(io.BytesIO(content))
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


def without_odd_metadata(content: bytes) -> bytes:
    """Pillow refuses a file for faults in it that viewers never see."""
    if content.startswith(jpeg.START):
        return jpeg.without_odd_metadata(content)
    return png.without_odd_metadata(content) if content.startswith(png.START) else content
