"""A JPEG or PNG file as a row of blocks, so that one can be exchanged while the rest stay."""

import re
import struct
from collections.abc import Iterable
from itertools import pairwise, takewhile
from typing import NamedTuple

from PIL import Image

from tagsmith.core.errors import TagsmithError
from tagsmith.photos import jpeg, png

KINDS = re.compile(
    rb"(?P<XMP>\xff\xe1..http://ns\.adobe\.com/xap/1\.0/\0|....iTXtXML:com\.adobe\.xmp\0)"
    rb"|(?P<IPTC>\xff\xed..Photoshop 3\.0\0)"
    rb"|(?P<index>\xff\xe2..MPF\0)"
    rb"|(?P<signature>\xff\xeb..JP.{22}c2pa|....caBX)"
    rb"|(?P<opening>\xff\xd8|\xff\xe0|\xff\xe1..Exif\0|\x89PNG|....IHDR)",
    re.DOTALL,
)
INDEX_HEADER, INDEX_ENTRIES = 8, 0xB002


class Block(NamedTuple):
    kind: str | None
    content: bytes


class Picture(NamedTuple):
    """An entry in a JPEG's index of pictures (MPF), such as a preview or an HDR gain map."""

    flags: int
    size: int
    offset: int
    """From the index. It is 0 for the main picture."""
    dependents: int


def blocks_of(content: bytes) -> list[Block]:
    """They add up to the file. A JPEG's last one holds its pixels, and whatever follows them."""
    spans = png.chunks(content) if content.startswith(png.START) else jpeg.header(content)[0]
    cuts = {0, len(content), *(cut for span in spans for cut in (span.start, span.end))}
    parts = (content[start:end] for start, end in pairwise(sorted(cuts)))
    return [Block(match.lastgroup if (match := KINDS.match(p)) else None, p) for p in parts]


def grafted(original: bytes, donor: bytes, kinds: Iterable[str]) -> bytes:
    """The original, with the donor's blocks of these kinds in place of its own."""
    blocks = before = blocks_of(original)
    present = [block.kind for block in before]
    if "signature" in present:
        raise TagsmithError("any change would void its Content Credentials")
    if original[-12:].startswith(b"AXS"):
        raise TagsmithError("its AFCP metadata would be lost, as that must not move")
    if present.count("XMP") > 1:
        raise TagsmithError("it has more than one XMP packet")
    for kind in set(kinds):
        places = (place for place, block in enumerate(blocks) if block.kind == kind)
        at = next(places, len(list(takewhile(lambda block: block.kind == "opening", blocks))))
        new = [block for block in blocks_of(donor) if block.kind == kind]
        blocks = [*blocks[:at], *new, *(block for block in blocks[at:] if block.kind != kind)]
    if "index" in present:
        blocks = [
            _moved(block, before, blocks) if block.kind == "index" else block for block in blocks
        ]
    return b"".join(block.content for block in blocks)


def pictures_in(index: Block) -> list[Picture]:
    entries, layout = _entries(index)
    return list(map(Picture._make, layout.iter_unpack(entries)))


def size_from_index(blocks: list[Block]) -> int:
    """From where the index counts its offsets to the end of the file."""
    at = [block.kind for block in blocks].index("index")
    return _size(blocks[at:]) - INDEX_HEADER


def _moved(index: Block, before: list[Block], after: list[Block]) -> Block:
    """The index, once the main picture's blocks have changed in size."""
    (main, *others), (entries, layout) = pictures_in(index), _entries(index)
    shift, growth = size_from_index(after) - size_from_index(before), _size(after) - _size(before)
    pictures = [main._replace(size=main.size and max(main.size + growth, 0))]
    pictures += (other._replace(offset=other.offset and other.offset + shift) for other in others)
    new = b"".join(layout.pack(*picture) for picture in pictures)
    return index._replace(content=index.content.replace(entries, new))


def _entries(index: Block) -> tuple[bytes, struct.Struct]:
    (directory := Image.Exif()).load(index.content[INDEX_HEADER:])
    return directory.get(INDEX_ENTRIES, b""), struct.Struct(f"{directory.endian}4I")


def _size(blocks: list[Block]) -> int:
    return sum(len(block.content) for block in blocks)
