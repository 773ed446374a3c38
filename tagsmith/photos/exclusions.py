"""Patterns for the files and folders to leave out."""

import os
import posixpath
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from tagsmith.photos.folders import path_among

Excluder = Callable[[str], bool]


def excluder(patterns: Iterable[str]) -> Excluder:
    """Tests a path below the photos' folder, which ends with a slash if it is a folder's.

    Patterns are as in .gitignore, but case is ignored, and only a first slash ties one to the top.
    """
    return _compiled(tuple(_folded(pattern) for pattern in patterns if pattern.strip("/ ")))


@lru_cache
def _compiled(patterns: tuple[str, ...]) -> Excluder:
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    # Brackets are commoner in folders' names than in patterns, so they are taken both ways.
    patterns += tuple(pattern.replace("[", r"\[") for pattern in patterns)
    spec = GitIgnoreSpec.from_lines(p if p.startswith("/") else f"**/{p}" for p in patterns)
    return lambda path: spec.match_file(_folded(path))


def patterns_for(folders: Mapping[str, Path], typed: Iterable[str]) -> list[str]:
    """People also type paths, from the working folder or the root. Those become patterns.

    `folders` has each folder under its own path below the photos' folder, which may be empty.
    """
    patterns = []
    for text in typed:
        path = Path(os.path.expanduser(text))
        is_only_a_path = path.is_absolute() or text.startswith(("/", "./", "../"))
        if below := path_among(folders, path):
            patterns.append(f"/{below}")
        elif text.startswith("/"):
            patterns += (posixpath.join("/", name, text[1:]) for name in folders)
        if not is_only_a_path:
            patterns.append(text)
    return patterns


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold().replace("\\", "/")
