"""Finding image files."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tagsmith.photos.s3 import S3Object, is_s3, object_at, objects_below

SUFFIXES = frozenset(
    ".jpg .jpeg .jpe .jfif .png .gif .webp .tif .tiff .bmp .heic .heif .hif .avif".split()  # noqa: SIM905
)
HOUSEKEEPING_FOLDERS = frozenset({"@eaDir", "__MACOSX", "$RECYCLE.BIN", "#recycle"})
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


def walk(folder: Path) -> Iterator[str]:
    """The paths of the visible files below a folder, sorted. Links are followed, but not loops.

    A folder that may not be entered, and a photo's broken link, are listed too, to be reported.
    """

    def below(path: str, ancestors: frozenset[str]) -> Iterator[str]:
        real = os.path.realpath(path)
        if real in ancestors:
            return
        with os.scandir(path) as scan:
            entries = sorted((e for e in scan if not _is_hidden(e.name)), key=lambda e: e.name)
        for entry in entries:
            child = os.path.join(path, entry.name)
            if entry.is_symlink() and not os.path.exists(child):
                yield from filter(is_image, [child])
            elif entry.is_dir() and not _is_locked(child):
                yield from below(child, ancestors | {real})
            else:
                yield child

    return below(str(folder), frozenset())


def _is_locked(folder: str) -> bool:
    """One that has vanished is not: entering it must stop the walk, or its photos go unmissed."""
    return not os.access(folder, os.R_OK | os.X_OK) and os.path.isdir(folder)


def walk_s3(folder: str) -> Iterator[S3Object]:
    """The visible files below a folder in S3, sorted."""
    start = f"{folder.rstrip('/')}/"
    for file in objects_below(start):
        names = re.split(r"[/\\]", file.url.removeprefix(start))
        if names[-1] and not any(map(_is_hidden, names)):
            yield file


def _images_in_s3(url: str) -> Iterator[S3Object]:
    """S3 has no folders, so an address is one if there are files below it."""
    is_folder = False
    for file in walk_s3(url):
        is_folder = True
        if is_image(file.url):
            yield file
    if not is_folder:
        yield object_at(url)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in HOUSEKEEPING_FOLDERS


def is_image(path: str) -> bool:
    return path[path.rfind(".") :].lower() in SUFFIXES


def image_files(paths: Paths) -> Iterator[str | S3Object]:
    """The files named, and the images below the folders named. Either may be in S3."""
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        if is_s3(path):
            yield from _images_in_s3(str(path))
        elif os.path.isdir(path):
            # A folder that can't be entered is passed on too, to be reported.
            yield from (file for file in walk(Path(path)) if is_image(file) or os.path.isdir(file))
        else:
            yield os.fspath(path)
