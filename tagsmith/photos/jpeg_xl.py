"""The header of a JPEG XL file. Its decoder offers none without decoding all the pixels."""

from fractions import Fraction
from typing import NamedTuple

from tagsmith.photos.boxes import boxes

CODESTREAM, CONTAINER = b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n"
SIGNATURES = (CODESTREAM, CONTAINER)
RATIOS = ("1/1", "12/10", "4/3", "3/2", "16/9", "5/4", "2/1")
HEADER_BYTES = 16


class Header(NamedTuple):
    pixels: int
    orientation: int


def header_of(content: bytes) -> Header:
    """ISO/IEC 18181-1's SizeHeader, and the start of its ImageMetadata."""
    unread = int.from_bytes(codestream(content)[len(CODESTREAM) : HEADER_BYTES], "little")

    def bits(count: int) -> int:
        nonlocal unread
        unread, value = divmod(unread, 1 << count)
        return value

    def side() -> int:
        return 8 * (bits(5) + 1) if is_small else bits((9, 13, 18, 30)[bits(2)]) + 1

    is_small = bits(1)
    height = side()
    width = int(height * Fraction(RATIOS[ratio - 1])) if (ratio := bits(3)) else side()
    is_default = bits(1)
    return Header(width * height, bits(3) + 1 if not is_default and bits(1) else 1)


def codestream(content: bytes) -> bytes:
    """A container may hold it in parts, each of which starts with its number."""
    if content.startswith(CODESTREAM):
        return content
    starts = {b"jxlc": 0, b"jxlp": 4}
    return b"".join(body[starts[name] :] for name, body in boxes(content) if name in starts)
