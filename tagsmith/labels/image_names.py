"""Finding the image that a label file means, however its name was written."""

import os
import posixpath
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.photos.kinds import CAMERA_SUFFIXES, RAW_SUFFIXES, is_image
from tagsmith.photos.walking import Finder

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
TOP = ""  # stands for the folder of images that are in none


def _parts(name: str) -> list[str]:
    name = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return [part.strip() for part in name.split("/") if part.strip() not in ("", ".", "..")]


def split_named(name: str) -> str | None:
    return SPLIT_NAMES.get(name.strip().casefold().rstrip("0123456789"))  # as in COCO's val2017


class ImageIndex:
    """`tops` names the links by which `folder` gathers several folders, if it does."""

    def __init__(self, folder: Path, exclude: Sequence[str] = (), tops: Sequence[str] = ()) -> None:
        if not folder.is_dir():
            raise TagsmithError(f"{folder} is not a folder")
        self.folder, self._tops = folder, [f"{top}/" for top in tops]
        finder, below = Finder(exclude), self._below
        files = list(finder.files(folder))
        self.files = below(files)
        self.images = below(filter(is_image, finder.photos_among(files)))
        self.twins = dict(zip(below(finder.twins), map(below, finder.twins.values()), strict=True))
        """The RAW files that some images stand for."""
        self.left_out = str(finder.left_out)
        self.excluded = set(below(finder.excluded_images()))
        """These can be found by name too, so that their labels never go to a namesake."""
        if not self.images:
            only = f", only {self.left_out}" if self.left_out else ""
            raise TagsmithError(f"{', '.join(tops) or folder} holds no images{only}")
        self._stands_for = {twin: image for image, twins in self.twins.items() for twin in twins}
        self._moved: dict[str, str] = {}
        self._folders_of: dict[str, list[str]] = {}
        self._folders: set[str] = set()
        # A label file may drop the extension, and a spreadsheet then drops leading zeros.
        self._by_name: list[dict[str, dict[str, list[str]]]] = [{}, {}, {}]
        self._add([*self.images, *self._stands_for, *self.excluded])

    def _below(self, paths: Iterable[str]) -> list[str]:
        start = len(os.path.join(self.folder, ""))
        return [path[start:].replace(os.sep, "/") for path in paths]

    def files_of(self, image: str) -> list[Path]:
        return [self.folder / name for name in (image, *self.twins.get(image, ()))]

    def below_its_top(self, image: str) -> str:
        """Its path below the folder that the user named."""
        return image.removeprefix(next(filter(image.startswith, self._tops), ""))

    def add_former_names(self, moved: Mapping[str, str]) -> None:
        """Have paths that are gone found again. `moved` says where each photo is now."""
        self._moved |= moved
        self._add(moved)

    def now_at(self, path: str) -> str:
        return self._moved.get(path, path)

    def _add(self, paths: Iterable[str]) -> None:
        for path in paths:
            *self._folders_of[path], name = _parts(path)
            self._folders.update(self._folders_of[path])
            stem = posixpath.splitext(name)[0]
            keys = [name, stem, *([stem.lstrip("0") or "0"] if stem.isdigit() else [])]
            for table, key in zip(self._by_name, keys, strict=False):
                # Every box of an archive may have its own 001.jpg, so they are filed by folder.
                by_folder = table.setdefault(key, {})
                for folder_name in set(self._folders_of[path]) or {TOP}:
                    by_folder.setdefault(folder_name, []).append(path)

    @cached_property
    def split_level(self) -> int | None:
        """The level, if any, at which all folders are named for splits. `train` may be a label."""
        trees = {tuple(folders) for folders in map(self._folders_of.__getitem__, self.images)}
        for level in range(max(map(len, trees), default=0)):
            splits = {split_named(tree[level]) for tree in trees if len(tree) > level}
            if None not in splits and len(splits) > 1:
                return level
        return None

    def split_of(self, image: str) -> str | None:
        folders, level = self._folders_of[image], self.split_level
        return split_named(folders[level]) if level is not None and len(folders) > level else None

    def knows(self, name: str) -> bool:
        """Whether some image has this file name, in any folder."""
        return bool(self._by_folder(name))

    def find(self, name: str, place: str = "") -> str | None:
        """The image whose path ends as `name` does, or the other way round."""
        if (plain := name.strip().replace("\\", "/")) in self._folders_of:
            return self._stands_for.get(plain, plain)
        folders = _parts(name)[:-1]
        candidates = self._namesakes(name, folders[-1:])
        depths = {path: self._depth(folders, self._folders_of[path]) for path in candidates}
        best = _best({path: depth for path, depth in depths.items() if depth})
        return self._only(best, f"{place}: {name!r}" if place else repr(name))

    def find_for(self, annotation: str, named: str | None) -> str | None:
        """The image for a per-image label file, which often sits in a parallel tree of folders."""
        stem = posixpath.splitext(annotation)[0]
        folders = set(_parts(stem)[:-1]) & self._folders
        name = _parts(named or "")[-1:]
        ranks = {
            path: (-len(theirs - folders), _parts(path)[-1:] == name)
            for path in self._namesakes(stem, folders)
            if folders <= (theirs := set(self._folders_of[path]))
        }
        return self._only(_best(ranks), repr(annotation))

    def _only(self, paths: list[str], name: str) -> str | None:
        paths = [self._stands_for.get(p, p) for p in paths if p not in self.excluded] or paths[:1]
        if len(photos := sorted(set(map(self.now_at, paths)))) > 1:
            raise TagsmithError(
                f"{name} could be {listing(photos)}; "
                "write its folder and extension too, or rename one of the images"
            )
        return paths[0] if paths else None

    def _by_folder(self, name: str) -> dict[str, list[str]]:
        key = (_parts(name) or [""])[-1]
        if found := next((table[key] for table in self._by_name if key in table), None):
            return found
        # The photo may be here as a RAW file where its JPEG is named, or the other way round.
        stem, suffix = posixpath.splitext(key)
        if suffix in RAW_SUFFIXES | CAMERA_SUFFIXES:
            for other in sorted(CAMERA_SUFFIXES if suffix in RAW_SUFFIXES else RAW_SUFFIXES):
                if found := self._by_name[0].get(stem + other):
                    return found
        return {}

    def _namesakes(self, name: str, within: Collection[str]) -> list[str]:
        """Images of this file name. The list may leave out those that aren't `within` a folder."""
        by_folder = self._by_folder(name)
        if not within:
            return sorted({path for paths in by_folder.values() for path in paths})
        fewest = min((by_folder.get(folder, []) for folder in within), key=len)
        return [*fewest, *by_folder.get(TOP, [])]

    def _depth(self, written: list[str], actual: list[str]) -> tuple[int, ...]:
        """How well two lists of folders agree from the end; empty if they contradict."""
        common = min(len(written), len(actual))
        if written[len(written) - common :] != actual[len(actual) - common :]:
            return ()
        if len(written) > common and written[-common - 1] in self._folders:
            return ()  # it names another of our folders, where the image is missing
        return common, written == actual


def _best(ranks: Mapping[str, tuple[int, ...]]) -> list[str]:
    top = max(ranks.values(), default=())
    return [path for path, rank in ranks.items() if rank == top]
