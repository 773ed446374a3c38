"""The boxes that JPEG XL and JPEG 2000 files are made of."""

from collections.abc import Iterator


def boxes(content: bytes | memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """Each one's name and body."""
    view, at = memoryview(content), 0
    while at < len(view):
        length, name, body = int.from_bytes(view[at : at + 4]), bytes(view[at + 4 : at + 8]), at + 8
        if length == 1:
            length, body = int.from_bytes(view[body : body + 8]), body + 8
        at = at + length if length else len(view)
        yield name, view[body:at]
