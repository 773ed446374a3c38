"""Finding image files."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .png .gif .webp .tif .tiff .bmp .heic .heif .hif .avif".split()  # noqa: SIM905
)
HOUSEKEEPING_FOLDERS = frozenset({"@eaDir", "__MACOSX", "$RECYCLE.BIN", "#recycle"})
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def walk(folder: Path) -> Iterator[str]:
    """The paths of the visible files below a folder, sorted. Links are followed, but not loops."""

    def below(path: str, ancestors: frozenset[str]) -> Iterator[str]:
        real = os.path.realpath(path)
        if real in ancestors:
            return
        with os.scandir(path) as scan:
            entries = sorted((entry.name, entry.is_dir()) for entry in scan)
        for name, is_folder in entries:
            if name.startswith(".") or name in HOUSEKEEPING_FOLDERS:
                continue
            child = os.path.join(path, name)
            if is_folder and os.access(child, os.R_OK | os.X_OK):
                yield from below(child, ancestors | {real})
            else:
                yield child

    return below(str(folder), frozenset())


def is_image(path: str) -> bool:
    return path[path.rfind(".") :].lower() in SUFFIXES


def image_files(paths: Paths) -> Iterator[str]:
    """The files named, and the images below the folders named."""
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if os.path.isdir(path):
            # A folder that can't be entered is passed on too, to be reported.
            yield from (file for file in walk(Path(path)) if is_image(file) or os.path.isdir(file))
        else:
            yield os.fspath(path)
