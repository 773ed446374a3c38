"""Labels that a program hands over: a DataFrame, or a mapping from paths to words."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tagsmith.core.errors import TagsmithError
from tagsmith.photos.folders import named, path_among
from tagsmith.photos.kinds import is_image

NAME = "labels.jsonl"


@contextmanager
def as_files(labels: Any, *images: Path) -> Iterator[list[Path]]:
    """Paths as they are. Anything else as JSON Lines, so that it is read like any other table."""
    if (paths := paths_in(labels)) is not None:
        yield paths
        return
    folders = named(images)
    with TemporaryDirectory() as scratch:
        rows = ({key: _below(folders, cell) for key, cell in row.items()} for row in _rows(labels))
        lines = (json.dumps(row, ensure_ascii=False, default=_plain) + "\n" for row in rows)
        (file := Path(scratch, NAME)).write_text("".join(lines), encoding="utf-8")
        yield [file]


def paths_in(labels: Any) -> list[Path] | None:
    """None if the labels themselves were handed over."""
    several = labels if isinstance(labels, list | tuple) else [] if labels is None else [labels]
    if all(isinstance(path, str | os.PathLike) for path in several):
        return [Path(path).expanduser() for path in several]
    return None


def _below(folders: Mapping[str, Path], cell: Any) -> Any:
    """A photo's path from its folder, since no path of this machine belongs in a project."""
    if isinstance(cell, str | os.PathLike) and is_image(os.fspath(cell)):
        return path_below(folders, Path(cell))
    return cell


def path_below(folders: Mapping[str, Path], photo: Path) -> str:
    """`photo` may start from the photos' folder, from the working folder or from the root."""
    for name, folder in folders.items():
        if photo.is_relative_to(name) and (folder / photo.relative_to(name)).exists():
            return photo.as_posix()
    return path_among(folders, photo) or photo.as_posix()


def _rows(labels: Any) -> list[dict[str, Any]]:
    if isinstance(labels, Mapping):
        return [
            {"image": path, "tags": [words] if isinstance(words, str) else list(words)}
            for path, words in labels.items()
        ]
    if not hasattr(labels, "columns"):
        raise TagsmithError(f"labels are paths, a DataFrame or a dict, not {type(labels).__name__}")
    table = labels if labels.index.dtype.kind == "i" else labels.copy().reset_index(names="image")
    return list(
        table.astype(object).where(table.notna(), None).rename(columns=str).to_dict("records")
    )


def _plain(value: Any) -> Any:
    if isinstance(value, set | frozenset):
        return sorted(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
