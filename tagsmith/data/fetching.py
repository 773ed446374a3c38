"""Putting a data set's files in a folder, from a URL, an archive or another folder."""

import shutil
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.data.archives import unpack
from tagsmith.data.download import download, matches
from tagsmith.data.settings import is_url
from tagsmith.data.walking import walk


def fetch(source: str, checksum: str | None, target: Path, remedy: str) -> None:
    target.mkdir(parents=True, exist_ok=True)
    if is_url(source):
        archive = download(source, checksum, remedy)
        try:
            unpack(archive, target)
        except TagsmithError as error:
            archive.unlink()  # or a server's error page would be served from the cache for ever
            raise TagsmithError(f"{source} gave no usable archive: {error}; {remedy}") from error
    elif (path := Path(source).expanduser()).is_dir():
        copy_folder(path, target)
    elif checksum and not matches(path, checksum):
        raise TagsmithError(f"{path} does not have the checksum {checksum}; {remedy}")
    else:
        unpack(path, target)


def copy_folder(source: Path, target: Path) -> None:
    """Copy the visible files' content alone, so that a read-only source gives a usable copy."""
    for file in walk(source):
        copy = target / Path(file).relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
