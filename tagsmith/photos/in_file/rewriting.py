"""A photo's file with other XMP, written by Exiv2 and checked with Pillow."""

import io
from collections.abc import Container
from pathlib import Path

from PIL import Image, ImageFile
from PIL.ExifTags import Base as Exif

from tagsmith.core.errors import TagsmithError
from tagsmith.photos import jpeg, png, tiff
from tagsmith.photos.embedded import text_of, xmp_content
from tagsmith.photos.in_file import blocks
from tagsmith.photos.in_file.contents import contents
from tagsmith.photos.kinds import is_raw
from tagsmith.photos.raw import looks_raw
from tagsmith.photos.spelling import word_key

TIFF_SLACK = 16 * 1024
"""Bytes of padding and dead directories that a TIFF may lose. More may be data of unknown use."""


def can_hold_tags(photo: Path) -> bool:
    """JPEG, PNG and TIFF, but never a RAW file, whatever its name."""
    with photo.open("rb") as file:
        if is_raw(photo) or looks_raw(file):
            return False
        file.seek(0)
        return file.read(8).startswith((jpeg.START, png.START, *tiff.SIGNATURES))


def rewritten(content: bytes, packet: bytes, outdated: Container[str]) -> bytes:
    """Also without the `outdated` words that a manager has repeated in IPTC or Exif.

    Refused if anything else would change.
    """
    try:
        content = _without_windows_keywords(content, outdated)
        after = _written(content, packet, outdated)
        _verify(content, after, packet)
    except TagsmithError, ImportError:
        raise
    except Exception as error:  # both libraries fail on odd files in many ways
        reason = getattr(error, "message", error)
        raise TagsmithError(f"its metadata can't be rewritten: {reason}") from error
    return after


def _open(content: bytes) -> ImageFile.ImageFile:
    """Strictly, since what Pillow can't read can't be checked."""
    return Image.open(io.BytesIO(content), formats=("JPEG", "PNG", "TIFF"))


def _without_windows_keywords(content: bytes, outdated: Container[str]) -> bytes:
    """Overwritten where they lie, so that nothing in Exif moves."""
    if not outdated or not (old := bytes(_open(content).getexif().get(Exif.XPKeywords, b""))):
        return content
    words = old.decode("utf-16-le", "ignore").rstrip("\0").split(";")
    kept = [word for word in words if word_key(word) not in outdated]
    if kept == words or content.count(old) != 1:
        return content
    return content.replace(old, ";".join(kept).encode("utf-16-le").ljust(len(old), b"\0"))


def _written(content: bytes, packet: bytes, outdated: Container[str]) -> bytes:
    import exiv2

    exiv2.LogMsg.setLevel(exiv2.LogMsg.Level.mute)
    scratch = bytearray(content)  # Exiv2 writes into its input, even if that is `bytes`
    file, image = exiv2.ImageFactory.open(scratch), _open(content)
    file.readMetadata()
    if file.xmpPacket().strip("\0 \n") and not xmp_content(image):
        raise TagsmithError("its XMP is stored in a way that few programs read")
    iptc, changed = exiv2.IptcData(), ["XMP"]
    for datum in file.iptcData():
        is_keyword = datum.key() == "Iptc.Application2.Keywords"
        if is_keyword and word_key(_iptc_text(datum.toString())) in outdated:
            changed.append("IPTC")
        else:
            iptc.add(datum)
    file.setIptcData(iptc)
    file.clearXmpData()
    file.setXmpPacket(packet.decode())
    file.writeXmpFromPacket(True)
    if image.format != "TIFF":
        file.clearExifData()
    file.writeMetadata()
    written = bytes(file.data())
    # Exiv2 encodes every block anew, which alters maker notes, so we take only those we need.
    return written if image.format == "TIFF" else blocks.grafted(content, written, changed)


def _iptc_text(escaped: str) -> str:
    return text_of(escaped.encode(errors="surrogateescape"))


def _verify(before: bytes, after: bytes, packet: bytes) -> None:
    old, new = _open(before), _open(after)
    if xmp_content(new) != packet:
        raise TagsmithError("the tags could not be read back from it")
    lost = (len(before) - len(xmp_content(old))) - (len(after) - len(packet))
    expected, found = contents(old, before), contents(new, after)
    if changed := [name for name in expected if expected[name] != found[name]]:
        raise TagsmithError(f"its {' and '.join(changed)} would have changed")
    if old.format == "TIFF" and lost > TIFF_SLACK:
        raise TagsmithError(f"{lost:,} bytes of it would have been lost")
