"""Replacing a user's sidecar or photo safely."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.text import read_bytes

RETRIES = 3


class EditedMeanwhileError(TagsmithError):
    pass


def retried[**Arguments](write: Callable[Arguments, bool]) -> Callable[Arguments, bool]:
    """Start again when another program has changed the file since it was read."""

    @wraps(write)
    def patient(*arguments: Arguments.args, **named: Arguments.kwargs) -> bool:
        for _ in range(RETRIES):
            with suppress(EditedMeanwhileError):
                return write(*arguments, **named)
        return write(*arguments, **named)

    return patient


def content_of(file: Path) -> bytes | None:
    with suppress(FileNotFoundError):
        return read_bytes(file)
    return None


def replace(file: Path, before: bytes | None, after: bytes | None, photo: Path) -> None:
    """Write the file, or remove it if `after` is None, provided that it still holds `before`."""
    if before is None and file.is_symlink():
        raise TagsmithError(f"{file} is a broken link")
    model = (photo if before is None else file).stat()
    if before is not None and not (os.access(file, os.W_OK) and model.st_mode & stat.S_IWUSR):
        raise TagsmithError(f"{file} is read-only")
    if after is None:
        _check_unchanged(file, before)
        file.unlink()
        return
    with atomic(file.resolve() if file.is_symlink() else file) as temporary:
        temporary.write_bytes(after)
        if file == photo:
            _copy_extended_attributes(file, temporary)
            _sync(temporary)
        _hand_over(temporary, model, is_new=before is None)
        _check_unchanged(file, before)


def _check_unchanged(file: Path, before: bytes | None) -> None:
    if (file.read_bytes() if file.exists() else None) != before:
        raise EditedMeanwhileError(f"another program keeps changing {file}")


def _sync(file: Path) -> None:
    """Or a power cut could leave an empty file under the photo's name."""
    with file.open("r+b") as opened:
        os.fsync(opened.fileno())


def _copy_extended_attributes(source: Path, target: Path) -> None:
    """They hold the tags and comments of Finder and Dolphin, and access lists."""
    if sys.platform != "win32":
        from xattr import xattr

        with suppress(OSError):  # some drives have none
            for name, value in xattr(os.fsencode(source)).items():
                with suppress(OSError):  # and some are the system's to set
                    xattr(os.fsencode(target)).set(name, value)


def _hand_over(file: Path, model: os.stat_result, is_new: bool) -> None:
    """Give a file the owner, group and permissions of another, as far as we are allowed to."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(file, model.st_uid if os.geteuid() == 0 else -1, model.st_gid)
    # A new sidecar repeats the photo's caption and place, so it is no more public than the photo.
    mode = file.stat().st_mode & (model.st_mode | 0o622) if is_new else model.st_mode
    with suppress(OSError):  # some drives have no permissions
        file.chmod(stat.S_IMODE(mode))
