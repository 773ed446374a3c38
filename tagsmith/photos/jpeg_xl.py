"""The header of a JPEG XL file. Its decoder offers none without decoding all the pixels."""

from fractions import Fraction
from typing import NamedTuple

CODESTREAM, CONTAINER = b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n"
SIGNATURES = (CODESTREAM, CONTAINER)
RATIOS = ("1/1", "12/10", "4/3", "3/2", "16/9", "5/4", "2/1")
HEADER_BYTES = 16


class Header(NamedTuple):
    pixels: int
    orientation: int


def header_of(content: bytes) -> Header:
    """ISO/IEC 18181-1's SizeHeader, and the start of its ImageMetadata."""
    unread = int.from_bytes(_codestream_start(content)[len(CODESTREAM) :], "little")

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


def _codestream_start(content: bytes) -> bytes:
    if content.startswith(CODESTREAM):
        return content[:HEADER_BYTES]
    start, at = b"", 0
    while at < len(content) and len(start) < HEADER_BYTES:
        length, name, body = int.from_bytes(content[at : at + 4]), content[at + 4 : at + 8], at + 8
        if length == 1:
            length, body = int.from_bytes(content[body : body + 8]), body + 8
        at = at + length if length else len(content)
        if name in (b"jxlc", b"jxlp"):
            body += 4 * (name == b"jxlp")  # a part starts with its number
            start += content[body : min(at, body + HEADER_BYTES)]
    return start
