"""Reading files in S3, with the credentials and endpoint that AWS's own tools would use."""

import math
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, BinaryIO

from tagsmith.core.errors import TagsmithError

SCHEME = "s3://"
FAULTS_OF_ONE_OBJECT = ("NoSuchKey", "AccessDenied", "InvalidObjectState", "PreconditionFailed")
_connecting = threading.Lock()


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
        bucket, key = _parts(self.url)
        version = {"IfMatch": self.etag} if self.etag else {}
        with _client(self.url) as client:
            from botocore.exceptions import HTTPClientError, IncompleteReadError

            for tries_left in (2, 1, 0):  # botocore repeats a request, but not a broken answer
                try:
                    answer = client.get_object(Bucket=bucket, Key=key, **version)
                    with answer["Body"]:
                        if answer["ContentLength"] > limit:
                            raise OSError(f"the file is over the limit of {limit / 2**30:g} GiB")
                        file.seek(0)
                        shutil.copyfileobj(answer["Body"], file)
                    break
                except client.exceptions.ClientError as error:
                    if error.response["Error"]["Code"] in FAULTS_OF_ONE_OBJECT:
                        raise OSError(str(error)) from error
                    raise
                except (HTTPClientError, IncompleteReadError):
                    if not tries_left:
                        raise


def objects(start: str) -> Iterator[S3Object]:
    """Those whose address begins with `start`, sorted."""
    bucket, prefix = _parts(start)
    with _client(start) as client:
        for page in client.get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
            for entry in page.get("Contents", []):
                yield S3Object(f"{SCHEME}{bucket}/{entry['Key']}", entry["ETag"])


def _parts(url: str) -> tuple[str, str]:
    bucket, _, key = url.removeprefix(SCHEME).partition("/")
    return bucket, key


@contextmanager
def _client(url: str) -> Iterator[Any]:
    try:
        from botocore.exceptions import BotoCoreError, ClientError
    except ImportError as error:
        raise TagsmithError(f'{url} needs the `s3` extra: pip install ".[s3]"') from error
    try:
        with _connecting:
            client = _shared_client()
        yield client
    except (BotoCoreError, ClientError) as error:
        raise TagsmithError(f"can't read {url}: {' '.join(str(error).split())}") from error


@cache
def _shared_client() -> Any:
    from botocore.session import get_session

    return get_session().create_client("s3")
