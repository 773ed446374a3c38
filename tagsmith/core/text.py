"""Reading users' text files."""

import re
from pathlib import Path

from bs4 import UnicodeDammit

from tagsmith.core.errors import TagsmithError

MAX_BYTES = 1024**3
WESTERN = "windows-1252"
NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{4}")  # no Western word has four accents in a row


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise TagsmithError(f"{path} is over the limit of 1 GiB for a label file; split it")
    return path.read_bytes()


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path, encoding)


def decode(content: bytes, name: object, encoding: str | None = None) -> str:
    named = [encoding] if encoding else []
    read = UnicodeDammit(content, named, user_encodings=["utf-8", WESTERN])
    text = read.unicode_markup or ""
    if not encoding and read.original_encoding == WESTERN and NOT_WESTERN.search(text):
        raise TagsmithError(
            f"{name} is neither Unicode nor Western European text; "
            "save it as UTF-8, or name its encoding with --encoding"
        )
    return text
