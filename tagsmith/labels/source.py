"""What a label reader is given, and the helpers that readers share."""

import json
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tagsmith.core.errors import TagsmithError
from tagsmith.core.text import read_decoded
from tagsmith.labels.annotations import Entry, Problem, Unlisted
from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.options import LabelOptions
from tagsmith.photos.walking import walk

FIRST_FEW = 10
"""COCO's own folder starts with files of captions."""


@dataclass
class LabelSource:
    path: Path
    """A label file, or a folder to look for them in."""
    index: ImageIndex
    options: LabelOptions
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """How the reader understood the file, for `tagsmith inspect`."""
    unlisted: Unlisted | None = None
    """Set by a reader whose files differ from one another in this."""
    code_pages: set[str | None] = field(default_factory=set)
    """Those of the files that were read. None stands for Unicode."""

    @cached_property
    def _files(self) -> list[Path]:
        if self.path == self.index.folder:
            return [self.path / name for name in self.index.files]
        return [Path(path) for path in walk(self.path)] if self.path.is_dir() else [self.path]

    def files(self, *suffixes: str) -> list[Path]:
        return [
            path
            for path in self._files
            if path.suffix.lower() in suffixes and not path.name.startswith("~$")  # Excel's lock
        ]

    def containing(self, suffix: str, *marks: str) -> bool:
        """Whether one of the first few files of a kind holds all these marks."""
        return any(self.holds(path, *marks) for path in self.files(suffix)[:FIRST_FEW])

    def holds(self, path: Path, *marks: str) -> bool:
        text = read_decoded(path, self.options.encoding).text
        return all(mark in text for mark in marks)

    def name(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix() if self.path.is_dir() else path.name

    def text(self, path: Path) -> str:
        text, code_page = read_decoded(path, self.options.encoding)
        self.code_pages.add(code_page)
        return text

    def json(self, path: Path) -> Any:
        try:
            return json.loads(self.text(path))
        except (ValueError, RecursionError) as error:
            raise TagsmithError(f"{path} is not valid JSON: {error}") from error

    def beside(self, path: Path, image: str) -> str:
        """A name from a label file, taken from the file's own folder if the image is there."""
        folder = os.path.dirname(self.name(path))
        nearby = f"{folder}/{image.strip()}"
        return nearby if folder and self.index.find(nearby) else image

    def one_per_file(
        self, files: Iterable[Path], read: Callable[[Path], tuple[list[str], str | None]]
    ) -> list[Entry]:
        """`read` gives a file's labels, and the image it names in case none shares its name."""
        entries = []
        for path in files:
            name = self.name(path)
            try:
                labels, named = read(path)
            except TagsmithError as error:
                self.problems.append(Problem("bad label file", name, str(error)))
                continue
            image = self.index.find_for(name, named) or named or os.path.splitext(name)[0]
            entries.append(Entry(image, labels, place=name))
        return entries
