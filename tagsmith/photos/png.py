"""Mending PNG files whose pixels are sound."""

import struct
import zlib

START = b"\x89PNG\r\n\x1a\n"
END = b"\0\0\0\0IEND\xaeB`\x82"
PIXELS = (b"IHDR", b"PLTE", b"IDAT")
WHAT_SHOWS = (b"tRNS", b"eXIf", b"iCCP")


def without_odd_metadata(content: bytes) -> bytes:
    """With no more of it than transparency, orientation and colours need, where that is sound."""
    kept, at = [START], len(START)
    while at + 12 <= len(content):
        length, name = struct.unpack_from(">I4s", content, at)
        chunk = content[at : (at := at + 12 + length)]
        if name in PIXELS or (name in WHAT_SHOWS and _is_sound(chunk)):
            kept.append(chunk)
    return b"".join([*kept, END] if at <= len(content) or name not in PIXELS else kept)


def _is_sound(chunk: bytes) -> bool:
    return zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])
