"""Writing to a path that the user typed, without destroying a file of theirs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tagsmith.cache.store import Store
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.hashing import file_hash


@contextmanager
def replacing_only_our_own(path: Path) -> Iterator[Path]:
    """Like `atomic`. An existing file must be one that tagsmith wrote and nobody has edited."""
    written = Store("files", "outputs")
    key = str(path.resolve())

    def refuse_if_theirs() -> None:
        ours = written.get(key) or written.released([key]).get(key)
        if path.exists() and (not path.is_file() or ours != file_hash(path).encode()):
            raise TagsmithError(
                f"{path} exists, and is not as tagsmith left it; choose another name, or remove it"
            )

    refuse_if_theirs()
    with atomic(path) as temporary:
        yield temporary
        content = file_hash(temporary)
        refuse_if_theirs()  # the run may have taken hours
    written.put([(key, content.encode())])
