"""What people said of a photo, in its keywords and in what they did to our tags."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tagsmith.core.keyword_paths import path_of
from tagsmith.photos.keyword_layers import Inside, Layer, Sidecar
from tagsmith.photos.sidecar_files import sidecars_of
from tagsmith.photos.spelling import Keyword, Tag, as_keywords, other_than


class Said(NamedTuple):
    keywords: list[Keyword]
    """Without the tags that tagsmith wrote."""
    rejected: list[str]
    """The paths of the tags of tagsmith's that a person deleted, and has not added again."""


def said_by_people(photo: Path) -> Said:
    read = PhotoKeywords(photo, sidecars_of(photo))
    return Said(read.by_people, list(map(path_of, read.rejected([read.inside, *read.sidecars]))))


def keywords_by_people(photo: Path) -> list[Keyword]:
    return said_by_people(photo).keywords


def rejected_by_people(photo: Path) -> list[str]:
    return said_by_people(photo).rejected


class PhotoKeywords:
    """Each of the `sidecars` lies over those after it, and over the photo."""

    def __init__(self, photo: Path, sidecars: Iterable[Path]) -> None:
        self.inside = Inside(photo)
        self.by_people = self.inside.own()
        self.sidecars: list[Sidecar] = []
        for path in reversed(dict.fromkeys(sidecars)):
            self.sidecars.insert(0, Sidecar(path, self.by_people, self.inside.record.tags))
            self.by_people = self.sidecars[0].keywords()

    def rejected(self, layers: Sequence[Layer], insisted: Sequence[Tag] = ()) -> list[Keyword]:
        deleted = (tag for layer in layers for tag in layer.rejected())
        return other_than(deleted, [*self.by_people, *as_keywords(insisted)])

    def welcome(self, tags: Sequence[Tag], insisted: Sequence[Tag]) -> list[Keyword]:
        """Not those that people rejected, nor those that their keywords say or once said."""
        rejected = self.rejected([self.inside, *self.sidecars], insisted)
        inherited = [keyword for sidecar in self.sidecars for keyword in sidecar.inherits]
        said = [*self.by_people, *inherited]
        branches = [keyword[:end] for keyword in said for end in range(1, len(keyword) + 1)]
        return other_than(as_keywords(tags), [*branches, *rejected])
