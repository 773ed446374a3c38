"""Unpacking an archive, with nothing written outside the target folder."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

from tagsmith.core.errors import TagsmithError


def unpack(archive: Path, folder: Path) -> None:
    """Only plain files are written, so no link can lead a later file elsewhere."""
    try:
        for name, content in _files_in(archive):
            path = PurePosixPath(name.replace("\\", "/"))
            if path.is_absolute() or PureWindowsPath(name).drive or ".." in path.parts:
                raise TagsmithError(f"{archive.name} holds {name!r}, which leads out of its folder")
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with content, (folder / path).open("wb") as file:
                shutil.copyfileobj(content, file)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise TagsmithError(f"{archive} is not a complete zip or tar archive") from error


def _files_in(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if not tarfile.is_tarfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for entry in zipped.infolist():
                if not entry.is_dir():
                    yield entry.filename, zipped.open(entry)
        return
    with tarfile.open(archive) as tar:
        for member in tar:
            if member.isfile() and (content := tar.extractfile(member)):
                yield member.name, content
