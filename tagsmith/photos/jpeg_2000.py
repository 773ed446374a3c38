"""What Pillow leaves undone for JPEG 2000: its colour profile, and decoding it coarsely."""

import math

from PIL.Jpeg2KImagePlugin import Jpeg2KImageFile

from tagsmith.photos.boxes import boxes

CODESTREAM, CONTAINER = b"\xff\x4f\xff\x51", b"\0\0\0\x0cjP  \r\n\x87\n"
SIGNATURES = (CODESTREAM, CONTAINER)
CODING_STYLE = b"\xff\x52"
BY_PROFILE = (b"\x02", b"\x03")


def codestream(content: bytes) -> bytes | memoryview:
    if content.startswith(CODESTREAM):
        return content
    return next((body for name, body in boxes(content) if name == b"jp2c"), b"")


def prepare(image: Jpeg2KImageFile, content: bytes, size: int) -> None:
    """As `draft` does for a JPEG. A large scan takes seconds to decode in full."""
    header = next((body for name, body in boxes(content) if name == b"jp2h"), b"")
    for name, body in boxes(header):
        if name == b"colr" and body[:1] in BY_PROFILE:
            image.info["icc_profile"] = bytes(body[3:])
    for halvings in range(1, _levels(codestream(content)) + 1):
        sides = [side / 2**halvings for side in image.size]
        # Pillow rounds the sides where OpenJPEG rounds them up, and fails if the two differ.
        if min(sides) >= size and all(int(side + 0.5) == math.ceil(side) for side in sides):
            image.reduce = halvings


def _levels(stream: bytes | memoryview) -> int:
    """How many times the picture was halved when it was coded."""
    at = 2
    while at + 10 < len(stream):
        if stream[at : at + 2] == CODING_STYLE:
            return stream[at + 9]
        at += 2 + int.from_bytes(stream[at + 2 : at + 4])
    return 0
