"""Hashes of files and values."""

import hashlib
import json
from pathlib import Path

import xxhash


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def bytes_hash(content: bytes) -> str:
    """The `file_hash` of a file with this content."""
    return xxhash.xxh3_128_hexdigest(content)


def digest(*values: object) -> str:
    """A short, stable hash of values that JSON can hold."""
    return xxhash.xxh3_64_hexdigest(json.dumps(values, sort_keys=True, default=str).encode())
