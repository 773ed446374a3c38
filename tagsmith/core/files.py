"""Writing files whole or not at all."""

import json
import os
import platform
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from tagsmith.core.hashing import digest

MACHINE = digest(platform.node())[:8]
ABANDONED_AFTER = 24 * 3600
"""Seconds, for a temporary file whose writer can't be asked, as it is on another machine."""


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which becomes `path` only if the block succeeds.

    The block may make a file or a folder. A folder replaces an earlier one whole.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(path.parent.absolute())
    temporary, replaced = _temporary_beside(path), _temporary_beside(path)
    try:
        yield temporary
        if temporary.is_dir() and path.is_dir():
            path.replace(replaced)
        temporary.replace(path)
    finally:
        _remove(temporary)
        _remove(replaced)


def _temporary_beside(path: Path) -> Path:
    return path.with_name(f".tagsmith-{MACHINE}-{os.getpid()}-{uuid.uuid4().hex[:8]}.tmp")


@cache
def remove_abandoned(folder: Path) -> None:
    """Clear a folder of what killed runs left in it, once for each process."""
    for path in folder.glob(".tagsmith-*.tmp*"):
        ours = re.match(rf"\.tagsmith-{MACHINE}-(\d+)-", path.name)
        with suppress(OSError):
            if (ours and not psutil.pid_exists(int(ours[1]))) or _age(path) > ABANDONED_AFTER:
                _remove(path)


def _age(path: Path) -> float:
    return time.time() - path.lstat().st_ctime


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=2, allow_nan=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
