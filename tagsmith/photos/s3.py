"""Reading files in S3 through fsspec, with the credentials and endpoint of AWS's own tools."""

import math
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from tagsmith.core.errors import TagsmithError

SCHEME = "s3://"


def is_s3(place: object) -> bool:
    return isinstance(place, str) and place.startswith(SCHEME)


@dataclass(frozen=True)
class S3Object:
    url: str
    etag: str = ""
    """Empty for an object that no listing has shown."""

    def __str__(self) -> str:
        return self.url

    @property
    def state(self) -> str:
        """Text that changes whenever the object does."""
        return f"{self.etag} {self.url}"

    def copy_to(self, file: BinaryIO, limit: float = math.inf) -> None:
        """A fault of this object alone is an OSError, as for a file. Any other stops the run."""
        with _connected(self.url) as s3, s3.open(self.url, cache_type="none") as remote:
            if self.etag and remote.details["ETag"] != self.etag:
                raise OSError("the object changed during the run")
            if remote.size > limit:
                raise OSError(f"the file is over the limit of {limit / 2**30:g} GiB")
            shutil.copyfileobj(remote, file, 64 * 2**20)


def objects_below(folder: str) -> list[S3Object]:
    """Sorted by address."""
    with _connected(folder) as s3:
        try:
            found = s3.find(folder, detail=True)
            if not found and not s3.exists(bucket := s3.split_path(folder)[0]):
                raise FileNotFoundError(f"there is no bucket {bucket}")
        except OSError as error:
            raise TagsmithError(f"can't list {folder}: {error}") from error
    listed = (S3Object(SCHEME + name, found[name].get("ETag", "")) for name in sorted(found))
    return [file for file in listed if file.url.startswith(folder)]


def object_at(url: str) -> S3Object:
    with _connected(url) as s3:
        return S3Object(url, s3.info(url)["ETag"] if s3.isfile(url) else "")


@contextmanager
def _connected(url: str) -> Iterator[Any]:
    try:
        from botocore.exceptions import BotoCoreError
        from s3fs import S3FileSystem
    except ImportError as error:
        raise TagsmithError(f'{url} needs the `s3` extra: pip install ".[s3]"') from error
    try:
        yield S3FileSystem(use_listings_cache=False)  # fsspec shares one among all callers
    except BotoCoreError as error:
        raise TagsmithError(f"can't read {url}: {' '.join(str(error).split())}") from error
