"""Finding image files."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tagsmith.photos.s3 import S3Object, is_s3, objects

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
            if _is_hidden(name):
                continue
            child = os.path.join(path, name)
            if is_folder and os.access(child, os.R_OK | os.X_OK):
                yield from below(child, ancestors | {real})
            else:
                yield child

    return below(str(folder), frozenset())


def walk_s3(folder: str) -> Iterator[S3Object]:
    """The visible files below a folder in S3, sorted."""
    start = f"{folder.rstrip('/')}/"
    for file in objects(start):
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
        first = next(objects(url), None)
        yield first if first and first.url == url else S3Object(url)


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
