"""Unpacking an archive, with nothing written outside the target folder."""

import tarfile
import zipfile
import zlib
from pathlib import Path

from tagsmith.core.errors import TagsmithError


def unpack(archive: Path, folder: Path) -> None:
    try:
        if tarfile.is_tarfile(archive):
            with tarfile.open(archive) as tar:
                tar.extractall(folder, (member for member in tar if member.isfile()), filter="data")
        else:
            with zipfile.ZipFile(archive) as zipped:
                for entry in zipped.infolist():
                    entry.filename = entry.filename.replace("\\", "/")  # as Windows tools write it
                    zipped.extract(entry, folder)  # which drops any `..` and leading slash
    except tarfile.FilterError as error:
        name = error.tarinfo.name
        raise TagsmithError(
            f"{archive.name} holds {name!r}, which leads out of its folder"
        ) from error
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise TagsmithError(f"{archive} is not a complete zip or tar archive") from error
