"""Writing to a path that the user typed, without destroying a file of theirs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tagsmith.cache.store import Store
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic, file_hash


@contextmanager
def replacing_only_our_own(path: Path) -> Iterator[Path]:
    """Like `atomic`. An existing file must be one that tagsmith wrote and nobody has edited."""
    written = Store("files", "outputs")
    key = str(path.resolve())
    if path.exists() and (not path.is_file() or written.get(key) != file_hash(path).encode()):
        raise TagsmithError(
            f"{path} exists, and is not as tagsmith left it; choose another name, or remove it"
        )
    with atomic(path) as temporary:
        yield temporary
    written.put([(key, file_hash(path).encode())])
