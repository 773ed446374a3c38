"""The record of each photo's split, by which it keeps it from run to run.

A line is never dropped for a photo that is absent: it may be on a drive that is unplugged.
"""

from collections.abc import Iterable
from pathlib import Path

from tagsmith.core.files import write_text
from tagsmith.core.hashing import digest
from tagsmith.datasets.settings import SplitSettings
from tagsmith.photos.inventory import PhotoFacts

LEARNED_FROM = {"test": 0, "val": 1, "train": 2}
"""Two branches may each place the same new photo. It then goes where most was learned from it."""


class Ledger:
    def __init__(self, file: Path, settings: SplitSettings) -> None:
        self._file = file
        self._heading = f"# hash of name, hash of content, split; for {settings.model_dump_json()}"
        lines = file.read_text().splitlines() if file.exists() else []
        rows = (line.split(" ") for line in lines[1:] if lines[0] == self._heading)
        self._rows = {tuple(row) for row in rows if len(row) == 3}
        safest_last = sorted(self._rows, key=lambda row: (LEARNED_FROM.get(row[2], 0), row))
        self._splits = {key: split for *keys, split in safest_last for key in keys}

    def split_of(self, path: str, photo: PhotoFacts) -> str | None:
        """A photo is known by its picture, its twin's or its name, so any of them may change."""
        keys = *_content_keys(photo), digest(path)
        return next(filter(None, map(self._splits.get, keys)), None)

    def record(self, placed: Iterable[tuple[str, PhotoFacts, str]]) -> None:
        placed = list(placed)
        present = {key for _, photo, _ in placed for key in _content_keys(photo)}
        rows = {row for row in self._rows if row[1] not in present}
        rows |= {(digest(path), _content_keys(photo)[0], split) for path, photo, split in placed}
        write_text(self._file, "\n".join([self._heading, *sorted(map(" ".join, rows)), ""]))


def _content_keys(photo: PhotoFacts) -> list[str]:
    return [key[:16] for key in (photo.identity, photo.file_hash, *photo.aliases)]
