"""Mending PNG files whose pixels are sound."""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

START = b"\x89PNG\r\n\x1a\n"
END = b"\0\0\0\0IEND\xaeB`\x82"
PIXELS = (b"IHDR", b"PLTE", b"IDAT")
WHAT_SHOWS = (b"tRNS", b"eXIf", b"iCCP")


class Chunk(NamedTuple):
    name: bytes
    start: int
    end: int


def chunks(content: bytes) -> Iterator[Chunk]:
    at = len(START)
    while at + 12 <= len(content):
        length, name = struct.unpack_from(">I4s", content, at)
        yield Chunk(name, at, at := at + 12 + length)


def without_odd_metadata(content: bytes) -> bytes:
    """With no more of it than transparency, orientation and colours need, where that is sound."""
    kept, is_cut_short = [START], False
    for name, start, end in chunks(content):
        chunk, is_cut_short = content[start:end], name in PIXELS and end > len(content)
        if name in PIXELS or (name in WHAT_SHOWS and _is_sound(chunk)):
            kept.append(chunk)
    return b"".join(kept if is_cut_short else [*kept, END])


def _is_sound(chunk: bytes) -> bool:
    return zlib.crc32(chunk[4:-4]) == int.from_bytes(chunk[-4:])
