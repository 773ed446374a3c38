"""Reading users' text files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import chardet

from tagsmith.core.errors import TagsmithError

MAX_BYTES = 1024**3
UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
ONE_FOR_EACH_SCRIPT = (
    *("cp1252", "cp1251", "cp1253", "cp1255", "cp1256"),
    *("cp932", "gb18030", "big5", "cp949"),
)
"""A word or two can tell scripts apart, but not Western accents from Central European ones."""
SAVED_BY_EXCEL = (*ONE_FOR_EACH_SCRIPT, "cp1250", "cp1254", "cp1257", "cp874", "mac-roman")


class Decoded(NamedTuple):
    text: str
    code_page: str | None
    """None for Unicode."""


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise TagsmithError(f"{path} is over the limit of 1 GiB for a label file; split it")
    return path.read_bytes()


def read_decoded(path: Path, encoding: str | None = None) -> Decoded:
    """`encoding` is for a file that isn't Unicode, and does no harm once that is saved as UTF-8."""
    return _decoded(read_bytes(path), path, [encoding] if encoding else SAVED_BY_EXCEL)


def read_text(path: Path) -> str:
    return read_decoded(path).text


def decode(content: bytes, name: object) -> str:
    """A keyword or a caption from inside a photo."""
    return _decoded(content, name, ONE_FOR_EACH_SCRIPT).text


def _decoded(content: bytes, name: object, code_pages: Sequence[str]) -> Decoded:
    try:
        found = chardet.detect(
            content,
            max_bytes=MAX_BYTES,
            include_encodings=[*UNICODE, *code_pages],
            no_match_encoding=code_pages[0],
            compat_names=False,
        )
        encoding = found["encoding"] or code_pages[0]
        return Decoded(content.decode(encoding), None if encoding in UNICODE else encoding)
    except ValueError as error:
        raise TagsmithError(
            f"{name} can't be read as text ({error}); "
            "save it as UTF-8, or name its encoding with --encoding"
        ) from error
