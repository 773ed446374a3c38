"""The parts of a JPEG file, which tell much at a fraction of the cost of decoding it."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image
from xxhash import xxh3_128

START, END = b"\xff\xd8\xff", b"\xff\xd9"
SCAN, RESTARTS = 0xDA, range(0xD0, 0xD8)
FRAMES = (0xC0, 0xC1, 0xC2)  # baseline, extended and progressive
BETWEEN_SCANS = (SCAN, 0xC4, 0xDB, 0xDD)  # and Huffman tables, quantisation tables, restarts
METADATA = {*range(0xE0, 0xEE), 0xEF, 0xFE}  # comments, and each APPn but Adobe's colour transform
LOOK_AHEAD = bytes(16)
"""More than libjpeg reads past the last block, and less than a block of zeros takes."""


class Segment(NamedTuple):
    marker: int
    start: int
    end: int


def header(content: bytes) -> tuple[list[Segment], int]:
    """The segments before the first scan, and where that starts."""
    segments, at = [], 2
    while at + 4 < len(content) and (marker := content[at + 1]) != SCAN:
        if content[at] != 0xFF or marker in (0xFF, 0):  # padding
            at += 1
        else:
            segments.append(segment := _segment_at(content, at))
            at = segment.end
    return segments, at


def _segment_at(content: bytes, at: int) -> Segment:
    return Segment(content[at + 1], at, at + 2 + int.from_bytes(content[at + 2 : at + 4]))


def _body(content: bytes, start: int) -> Iterator[Segment]:
    """The segments from the first scan on, without the compressed data that lies between them."""
    data = np.frombuffer(content, np.uint8)
    places = start + np.flatnonzero(data[start:-1] == 0xFF)
    codes = data[places + 1]
    is_marker = ~np.isin(codes, [0, 0xFF, *RESTARTS])
    for at in places[is_marker]:
        if at >= start:
            yield (segment := _segment_at(content, int(at)))
            start = segment.end


def picture_hash(content: bytes, orientation: int) -> str:
    """Of the compressed data and the tables that it needs, and of nothing that describes it."""
    (segments, scan), view = header(content), memoryview(content)
    picture = xxh3_128(bytes([orientation]))
    for marker, start, end in segments:
        if marker not in METADATA:
            picture.update(view[start:end])
    last = re.compile(END).search(content, scan)  # twice as quick as `find`
    picture.update(view[scan : last.start() if last else None])  # a phone's video may follow
    return picture.hexdigest()


def surely_decodes(content: bytes) -> bool:
    """False if only decoding can tell.

    libjpeg passes over any fault in the compressed data. What stops it is a bad segment or an early
    end, so it is tried on the segments alone, as if they were of a tiny picture.
    """
    segments, scan = header(content)
    skeleton = bytearray(START[:2])
    for marker, start, end in segments:
        part = bytearray(content[start:end])
        if marker in FRAMES:
            if not all(0 < int.from_bytes(part[at : at + 2]) <= 65500 for at in (5, 7)):
                return False
            part[5:9] = (0, 8, 0, 8)
        skeleton += part
    for marker, start, end in _body(content, scan):
        if marker == END[1]:
            return _pixels(bytes(skeleton) + END) is not None
        if marker not in BETWEEN_SCANS:
            break
        skeleton += content[start:end]
    return False


def without_odd_metadata(content: bytes) -> bytes:
    """With no more of it than the orientation and the colours need."""
    segments, scan = header(content)
    needed = re.compile(b"Exif\0|ICC_PROFILE\0.{130}", re.DOTALL)
    parts = (
        content[start:end]
        for marker, start, end in segments
        if marker not in METADATA or needed.match(content, start + 4, end)
    )
    return b"".join([START[:2], *parts, content[scan:]])


def ended(content: bytes) -> bytes:
    """Made to decode if it lacks only its end marker. Given one, libjpeg makes up any pixels."""
    segments, scan = header(content)
    frame = next((content[s.start : s.end] for s in segments if s.marker in FRAMES), b"")
    scans = [content[s.start : s.end] for s in _body(content, scan) if s.marker == SCAN]
    if len(scans) == 1:
        return content + LOOK_AHEAD
    if len(frame) < 10 or _finished_coefficients(scans) < 64 * frame[9]:
        return content
    # What follows a whole scan is ignored. After a scan that was cut short, it is taken for data.
    noise = b"".join(bytes([*range(0xFF), 0xFF, restart]) for restart in [*RESTARTS] * 2)
    return content + END if _pixels(content + END) == _pixels(content + noise + END) else content


def _finished_coefficients(scans: list[bytes]) -> int:
    """How many get their last bit. A scan's header ends with its first and last, and the bit."""
    return sum(s[4] * (s[-2] - s[-3] + 1) for s in scans if len(s) >= 10 and s[-1] & 0x0F == 0)


def _pixels(content: bytes) -> bytes | None:
    with suppress(Exception), Image.open(io.BytesIO(content), formats=["JPEG"]) as image:
        return image.tobytes()
    return None
