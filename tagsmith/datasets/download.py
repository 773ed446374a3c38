"""Downloads that resume, are verified, and are kept in the cache."""

import hashlib
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from filelock import FileLock

from tagsmith.cache.folder import cache_folder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import write_text
from tagsmith.core.hashing import digest
from tagsmith.core.progress import progress, say

MEGABYTE = 1024**2
ATTEMPTS = 3


def download(url: str, checksum: str | None, remedy: str) -> Path:
    """The file at `url`. On failure the message ends with `remedy`."""
    import requests

    folder = cache_folder("downloads", digest(url, checksum))
    target = folder / (PurePosixPath(urlsplit(url).path).name or "download")
    partial = folder / f"{target.name}.part"
    with FileLock(folder / ".lock"):
        if target.exists():
            return target
        say(f"Downloading {url}")
        for attempt in range(1, ATTEMPTS + 1):
            try:
                _continue_download(url, partial)
                break
            except requests.RequestException as error:
                answer = error.response
                if answer is not None or attempt == ATTEMPTS:
                    why = type(error).__name__ if answer is None else f"HTTP {answer.status_code}"
                    raise TagsmithError(f"can't download {url} ({why}); {remedy}") from error
        if checksum and not matches(partial, checksum):
            partial.unlink()
            raise TagsmithError(f"{url} does not have the checksum {checksum}; {remedy}")
        return partial.replace(target)


def matches(path: Path, checksum: str) -> bool:
    """`checksum` is an algorithm and the start of its digest, as in `md5:c52e2795`."""
    algorithm, expected = checksum.lower().split(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest().startswith(expected)


def _continue_download(url: str, partial: Path) -> None:
    import requests

    version = partial.with_name(".version")
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Accept-Encoding": "identity"}
    if have:
        headers["Range"] = f"bytes={have}-"
        if version.exists():  # if the file has changed since, the server sends all of it
            headers["If-Range"] = version.read_text()
    with requests.get(url, headers=headers, stream=True, timeout=30) as response:
        if have and response.status_code == requests.codes.range_not_satisfiable:
            partial.unlink()
            _continue_download(url, partial)
            return
        response.raise_for_status()
        if validator := response.headers.get("ETag") or response.headers.get("Last-Modified"):
            write_text(version, validator)
        resumed = response.status_code == requests.codes.partial_content
        chunks = -(-int(response.headers.get("Content-Length", 0)) // MEGABYTE)
        with partial.open("ab" if resumed else "wb") as file:
            file.writelines(progress(response.iter_content(MEGABYTE), "megabytes", chunks))
