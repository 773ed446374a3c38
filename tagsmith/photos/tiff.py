"""A look into TIFF's structure, which is also that of Exif and of most RAW files.

Pillow gives up on a directory at its first damaged field. This reads the sound ones after it.
"""

import struct
from typing import BinaryIO

SIGNATURES = (b"II*\0", b"MM\0*")
SHORT, LONG = 3, 4
FIELD_BYTES = 12


def first_directory(file: BinaryIO) -> dict[int, int | None]:
    """Each field's tag, with its value if that is one whole number."""
    file.seek(0)
    if len(header := file.read(8)) < 8 or not header.startswith(SIGNATURES):
        return {}
    order = "<" if header.startswith(b"II") else ">"
    file.seek(*struct.unpack_from(f"{order}I", header, 4))
    count = int.from_bytes(file.read(2), "little" if order == "<" else "big")
    table = file.read(count * FIELD_BYTES)
    fields = struct.iter_unpack(f"{order}HHI4s", table[: len(table) - len(table) % FIELD_BYTES])
    codes = {(SHORT, 1): f"{order}H", (LONG, 1): f"{order}I"}
    return {
        tag: struct.unpack_from(code, value)[0] if (code := codes.get((kind, length))) else None
        for tag, kind, length, value in fields
    }
