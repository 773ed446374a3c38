"""Remembering what was learned from a file, for as long as the file stays unchanged."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tagsmith.cache.store import Store
from tagsmith.core.hashing import bytes_hash, file_hash

HAS_CHANGE_TIMES = sys.platform != "win32"  # there, st_ctime is when the file was made
END_BYTES = 64 * 1024


def file_state(path: Path | str) -> str:
    """Text that changes whenever the file does, even by a tool that restores its date."""
    status = os.stat(path)
    change = status.st_ctime_ns if HAS_CHANGE_TIMES else _hash_of_ends(path, status.st_size)
    return f"{status.st_size} {status.st_mtime_ns} {change} {os.path.abspath(path)}"


def _hash_of_ends(path: Path | str, size: int) -> str:
    """Metadata, which is what changes without changing the size, lies at a file's ends."""
    with open(path, "rb") as file:
        start = file.read(END_BYTES)
        file.seek(max(size - END_BYTES, len(start)))
        return bytes_hash(start + file.read())


def per_file(
    name: str,
    function: Callable[[Path], Any],
    also: Callable[[Path], list[Path]] = lambda path: [],
) -> Callable[[Path], Any]:
    """Remember `function(path)`, a JSON value, until that file or one of `also(path)` changes."""
    store = Store("files", name)

    def remembered(path: Path) -> Any:
        state = "\n".join(map(file_state, [path, *also(path)]))
        if (known := store.get(state)) is None:
            known = json.dumps(function(path)).encode()
            store.put([(state, known)])
        return json.loads(known)

    return remembered


def remembered_hash(path: Path) -> str:
    return str(per_file("hashes", file_hash)(path))
