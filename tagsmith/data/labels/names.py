"""Finding the image that a label file means, however its name was written."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.data.images import is_image, walk


def _parts(name: str) -> list[str]:
    name = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return [part.strip() for part in name.split("/") if part.strip() not in ("", ".", "..")]


class ImageIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = [Path(path).relative_to(folder).as_posix() for path in walk(folder)]
        self.images = [path for path in self.files if is_image(path)]
        self._exact = set(self.images)
        self._folders = {part for path in self.images for part in _parts(path)[:-1]}
        # A label file may drop the extension, and a spreadsheet then drops leading zeros.
        self._by_name: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(3)]
        for path in self.images:
            name = _parts(path)[-1]
            stem = posixpath.splitext(name)[0]
            keys = [name, stem, *([stem.lstrip("0") or "0"] if stem.isdigit() else [])]
            for table, key in zip(self._by_name, keys, strict=False):
                table[key].append(path)

    def knows(self, name: str) -> bool:
        """Whether some image has this file name, in any folder."""
        return bool(self._namesakes(name))

    def find(self, name: str, place: str = "") -> str | None:
        """The image whose path ends as `name` does, or the other way round."""
        if (plain := name.strip().replace("\\", "/")) in self._exact:
            return plain
        folders = _parts(name)[:-1]
        depths = {path: self._depth(folders, _parts(path)[:-1]) for path in self._namesakes(name)}
        return _only_best({path: depth for path, depth in depths.items() if depth}, name, place)

    def find_for(self, annotation: str) -> str | None:
        """The image for a per-image label file, which often sits in a parallel tree of folders."""
        stem = posixpath.splitext(annotation)[0]
        folders = set(_parts(stem)[:-1]) & self._folders
        shared = {
            path: (len(folders & theirs), -len(theirs - folders))
            for path in self._namesakes(stem)
            if folders <= (theirs := set(_parts(path)[:-1]))
        }
        return _only_best(shared, annotation, "")

    def _namesakes(self, name: str) -> list[str]:
        key = (_parts(name) or [""])[-1]
        return next((table[key] for table in self._by_name if key in table), [])

    def _depth(self, written: list[str], actual: list[str]) -> tuple[int, ...]:
        """How well two lists of folders agree from the end; empty if they contradict."""
        common = min(len(written), len(actual))
        if written[len(written) - common :] != actual[len(actual) - common :]:
            return ()
        if len(written) > common and written[-common - 1] in self._folders:
            return ()  # it names another of our folders, where the image is missing
        return common, written == actual


def _only_best(ranks: Mapping[str, tuple[int, ...]], name: str, place: str) -> str | None:
    best = [path for path, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1:
        raise TagsmithError(
            f"{place + ': ' if place else ''}{name!r} could be {listing(best)}; "
            "write its folder and extension too, or rename one of the images"
        )
    return best[0] if best else None
