"""A key-value store that is safe across threads, processes and `kill -9`.

It uses SQLite's rollback journal, since the write-ahead log fails on network drives. Each entry
carries a checksum: a damaged entry is a miss, and a damaged file is started afresh.
"""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import closing, suppress

from xxhash import xxh3_64_digest

from tagsmith.cache.folder import cache_folder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import batches

DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
CHECKSUM = 8  # bytes


class Store:
    """With `costly`, each write waits for the disk, so that a power cut loses nothing."""

    def __init__(self, kind: str, name: str, *, costly: bool = False) -> None:
        self._database: sqlite3.Connection | None = None
        self._path, self._costly = cache_folder(kind) / f"{name}.db", costly
        self._lock = threading.Lock()

    def get(self, key: str) -> bytes | None:
        return self.get_many([key]).get(key)

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        encoded = list(map(os.fsencode, keys))
        return {
            os.fsdecode(key): value
            for key, stored in self._use(lambda database: _select(database, encoded))
            if isinstance(stored, bytes) and stored == _sealed(key, value := stored[CHECKSUM:])
        }

    def put(self, entries: Iterable[tuple[str, bytes]]) -> None:
        statement = "INSERT OR REPLACE INTO entries VALUES (?, ?)"
        if rows := [(name := os.fsencode(key), _sealed(name, value)) for key, value in entries]:
            self._use(lambda database: database.executemany(statement, rows))

    def released(self, keys: Iterable[str]) -> dict[str, bytes]:
        """What 0.1.0 stored under these keys. Its file is left for installs that still use it."""
        if (path := self._path.with_suffix(".sqlite")).exists():
            with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as database:
                rows = _select(database, list(map(os.fsencode, keys)))
                return {os.fsdecode(key): value for key, value in rows}
        return {}

    def _use[Result](
        self, work: Callable[[sqlite3.Connection], Result], retry: bool = True
    ) -> Result:
        with self._lock:
            try:
                with self._connected() as database:
                    return work(database)
            except sqlite3.DatabaseError as error:
                self._close()
                code = error.sqlite_errorcode
                if retry and code & 0xFF in DAMAGED:
                    self._path.unlink(missing_ok=True)
                elif not (retry and code == sqlite3.SQLITE_READONLY_DBMOVED):  # rebuilt by another
                    raise TagsmithError(
                        f"can't use the cache at {self._path} ({error}); "
                        "free some space there, or set TAGSMITH_CACHE to another folder"
                    ) from error
        return self._use(work, retry=False)

    def _connected(self) -> sqlite3.Connection:
        if self._database is None:
            self._database = sqlite3.connect(self._path, timeout=120, check_same_thread=False)
            self._database.executescript(
                "PRAGMA journal_mode = TRUNCATE;"
                f"PRAGMA synchronous = {'NORMAL' if self._costly else 'OFF'};"
                "CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB)"
            )
        return self._database

    def _close(self) -> None:
        if self._database:
            self._database.close()
            self._database = None

    __del__ = _close


def _select(database: sqlite3.Connection, keys: list[bytes]) -> list[tuple[bytes, bytes]]:
    query = "SELECT key, value FROM entries WHERE key IN ({})"
    return [
        row
        for batch in batches(keys, 500)
        for row in database.execute(query.format(",".join("?" * len(batch))), batch)
    ]


def _sealed(key: bytes, value: bytes) -> bytes:
    return xxh3_64_digest(key + value) + value
