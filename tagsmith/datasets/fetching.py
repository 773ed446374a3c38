"""Putting a data set's files in a folder, from a URL, an archive, S3 or another folder."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.parallel import threaded
from tagsmith.core.progress import progress
from tagsmith.datasets.archives import unpack
from tagsmith.datasets.download import download, matches
from tagsmith.datasets.settings import is_url
from tagsmith.photos.walking import Finder, walk_s3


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


def copy_folder(source: Path, target: Path, exclude: Sequence[str] = ()) -> None:
    """Copy the visible files' content alone, so that a read-only source gives a usable copy."""
    for file in Finder(exclude).files(source):
        copy = target / Path(file).relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)


def copy_from_s3(folder: str, target: Path) -> None:
    """`folder` ends with a slash."""
    files = {file.url.removeprefix(folder): file for file in walk_s3(folder)}
    if not files:
        raise TagsmithError(f"there are no files in {folder}; a source in S3 must be a folder")
    if odd := [file for name, file in files.items() if "" in name.split("/")]:
        raise TagsmithError(f"{listing(odd, 3)}: no file can have a doubled slash; rename it")
    # Some tools mark a folder with an empty object of its name.
    markers = {parent.as_posix() for name in files for parent in Path(name).parents}
    names = sorted(files.keys() - markers)

    def copy(name: str) -> None:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with (target / name).open("wb") as written:
                files[name].copy_to(written)
        except OSError as error:
            raise TagsmithError(f"can't copy {files[name]}: {error}") from error

    for _ in progress(threaded(copy, names), "downloading", len(names)):
        pass
