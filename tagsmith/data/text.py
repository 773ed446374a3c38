"""Reading users' text files."""

from pathlib import Path

import charset_normalizer

from tagsmith.core.errors import TagsmithError

MAX_BYTES = 1024**3


def read_bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_BYTES:
        raise TagsmithError(f"{path} is over the limit of 1 GiB for a label file; split it")
    return path.read_bytes()


def read_text(path: Path, encoding: str | None = None) -> str:
    return decode(read_bytes(path), path, encoding)


def decode(content: bytes, name: object, encoding: str | None = None) -> str:
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    decoded = charset_normalizer.from_bytes(content, cp_isolation=encodings).best()
    if decoded is None:
        raise TagsmithError(
            f"{name} is not text in {' or '.join(encodings)}; "
            "save it as UTF-8, or name its encoding with --encoding"
        )
    return str(decoded)
