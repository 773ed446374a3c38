"""A key-value store in the cache, safe across threads, processes and `kill -9`."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from filelock import FileLock

from tagsmith.core.files import cache_folder
from tagsmith.core.parallel import batches


class Store:
    def __init__(self, kind: str, name: str) -> None:
        path = cache_folder(kind) / f"{name}.sqlite"
        self._lock = threading.Lock()
        self._database = sqlite3.connect(path, timeout=120, check_same_thread=False)
        with FileLock(f"{path}.lock"):  # switching to WAL doesn't wait for other processes
            self._database.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"
            )

    def get(self, key: str) -> bytes | None:
        with self._lock:
            query = "SELECT value FROM entries WHERE key = ?"
            row = self._database.execute(query, (os.fsencode(key),)).fetchone()
        return row[0] if row else None

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for batch in batches(map(os.fsencode, keys), 500):
            query = f"SELECT key, value FROM entries WHERE key IN ({','.join('?' * len(batch))})"
            with self._lock:
                found |= {
                    os.fsdecode(k): value for k, value in self._database.execute(query, batch)
                }
        return found

    def put(self, entries: Iterable[tuple[str, bytes]]) -> None:
        rows = [(os.fsencode(key), value) for key, value in entries]
        with self._lock, self._database:
            self._database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", rows)

    def __del__(self) -> None:
        if hasattr(self, "_database"):
            self._database.close()


def file_state(path: Path | str) -> str:
    """Text that changes whenever the file does, even by a tool that restores its date."""
    status = os.stat(path)
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {os.path.abspath(path)}"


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
