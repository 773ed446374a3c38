"""The photos that a person names: one folder or several, less some patterns."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tagsmith.labels.image_names import ImageIndex
from tagsmith.photos.exclusions import excluder, patterns_for
from tagsmith.photos.folders import as_one, named

Folders = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class Selection:
    folders: dict[str, Path]
    """By their paths below the project's `photos`. A single folder's is empty."""
    exclude: list[str]

    @classmethod
    def of(cls, folders: Folders, exclude: str | Iterable[str] = ()) -> Self:
        several = [folders] if isinstance(folders, str | os.PathLike) else folders
        found = named(Path(folder).expanduser() for folder in several)
        return cls(found, patterns_for(found, [exclude] if isinstance(exclude, str) else exclude))

    @property
    def tops(self) -> list[str]:
        return list(filter(None, self.folders))

    def excludes(self, path: str) -> bool:
        return excluder(self.exclude)(path)

    @contextmanager
    def indexed(self) -> Iterator[ImageIndex]:
        with as_one(self.folders) as root:
            yield ImageIndex(root, self.exclude, self.tops)

    def settings(self) -> dict[str, list[str]]:
        """What a data set in params.yaml needs of it."""
        settings = {"folders": self.tops, "exclude": self.exclude}
        return {key: value for key, value in settings.items() if value}
