"""Finding photos, and keeping count of what else is there."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby
from pathlib import Path

from tagsmith.cache.files import per_file
from tagsmith.photos.exclusions import Excluder, excluder, patterns_for
from tagsmith.photos.kinds import is_companion, is_housekeeping, is_image
from tagsmith.photos.left_out import LeftOut
from tagsmith.photos.s3 import S3Object, is_s3, object_at, objects_below
from tagsmith.photos.twins import exif_times, twins_among

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Finder:
    """As it goes, it notes what it leaves out, and the RAW twins of the photos that it gives."""

    def __init__(self, exclude: Sequence[str] = ()) -> None:
        self.exclude, self.left_out = exclude, LeftOut()
        self.twins: dict[str, list[str]] = {}

    def files(self, folder: Path) -> Iterator[str]:
        """The paths of the visible files below a folder, sorted. Links are followed, not loops.

        A folder that may not be entered, and a photo's broken link, are listed too, to be reported.
        """
        return self._below(str(folder), "", frozenset(), excluder(self.exclude))

    def _below(
        self, path: str, inner: str, above: frozenset[str], excludes: Excluder
    ) -> Iterator[str]:
        if (real := os.path.realpath(path)) in above:
            return
        with os.scandir(path) as scan:
            entries = sorted((e for e in scan if not e.name.startswith(".")), key=lambda e: e.name)
        for entry in entries:
            child = os.path.join(path, entry.name)
            is_broken = entry.is_symlink() and not os.path.exists(child)
            end = "/" if not is_broken and entry.is_dir() else ""
            if self._leaves_out(child + end, inner + entry.name + end, excludes):
                continue
            if end and not _is_locked(child):
                yield from self._below(child, f"{inner}{entry.name}/", above | {real}, excludes)
            elif not is_broken or is_image(child):
                yield child

    def _leaves_out(self, path: str, inner: str, excludes: Excluder) -> bool:
        """`inner` starts below the folder that was named. A folder's paths end with a slash."""
        if inner.endswith("/") and is_housekeeping(os.path.basename(inner[:-1])):
            self.left_out.housekeeping.add(path)
            return True
        if (is_excluded := excludes(inner)) and not is_companion(path):
            self.left_out.excluded.add(path)
        return is_excluded

    def excluded_images(self) -> Iterator[str]:
        for path in self.left_out.excluded:
            is_open_folder = os.path.isdir(path) and not _is_locked(path)
            yield from filter(is_image, walk(Path(path)) if is_open_folder else [path])

    def objects(self, folder: str) -> Iterator[S3Object]:
        """The visible files below a folder in S3, sorted."""
        start, excludes = f"{folder.rstrip('/')}/", excluder(self.exclude)
        for file in objects_below(start):
            *folders, last = re.split(r"[/\\]", file.url.removeprefix(start))
            if not last or any(name.startswith(".") for name in (*folders, last)):
                continue
            steps = accumulate([*(f"{name}/" for name in folders), last])
            if not any(self._leaves_out(start + inner, inner, excludes) for inner in steps):
                yield file

    def photos_among[File: str | S3Object](self, files: Iterable[File]) -> Iterator[File]:
        """The file that stands for each photo, and any folder that can't be entered."""
        return self._without_twins(filter(self._counts_as_photo, files))

    def _counts_as_photo(self, file: str | S3Object) -> bool:
        if is_image(str(file)) or os.path.isdir(str(file)):
            return True
        self.left_out.add(str(file))
        return False

    def _without_twins[File: str | S3Object](self, files: Iterable[File]) -> Iterator[File]:
        for _, run in groupby(
            files, lambda file: str(file).replace(os.sep, "/").rpartition("/")[0]
        ):
            siblings = list(run)
            twins = twins_among(list(map(str, siblings)), lambda path: self._times(path))
            self.twins |= twins
            standing_back = set(chain.from_iterable(twins.values()))
            yield from (file for file in siblings if str(file) not in standing_back)

    @cached_property
    def _times(self) -> Callable[[Path], list[str]]:
        return per_file("times", exif_times)

    def photos(self, paths: Paths) -> Iterator[str | S3Object]:
        """The files named, and the photos below the folders named. Either may be in S3."""
        named = [os.fspath(p) for p in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
        wanted = (path for path in named if len(named) == 1 or self._wants(path))
        return self._without_twins(chain.from_iterable(map(self._at, wanted)))

    def _wants(self, path: str) -> bool:
        """One of several may have been named by a shell's `*`."""
        place, end = Path(os.path.abspath(path)), "/" * os.path.isdir(path)
        excludes = excluder(patterns_for({"": place.parent}, self.exclude))
        return not self._leaves_out(path + end, place.name + end, excludes)

    def _at(self, path: str) -> Iterator[str | S3Object]:
        if is_s3(path):
            # S3 has no folders, so an address is one if there are files below it.
            files = list(self.objects(path))
            is_folder = files or any(seen.startswith(path) for seen in self.left_out.excluded)
            yield from filter(self._counts_as_photo, files) if is_folder else [object_at(path)]
        elif os.path.isdir(path):
            excludes = excluder(patterns_for({"": Path(path)}, self.exclude))
            below = self._below(str(Path(path)), "", frozenset(), excludes)
            yield from filter(self._counts_as_photo, below)
        else:
            yield path


def _is_locked(folder: str) -> bool:
    """One that has vanished is not: entering it must stop the walk, or its photos go unmissed."""
    return not os.access(folder, os.R_OK | os.X_OK) and os.path.isdir(folder)


def walk(folder: Path) -> Iterator[str]:
    return Finder().files(folder)


def walk_s3(folder: str) -> Iterator[S3Object]:
    return Finder().objects(folder)


def image_files(paths: Paths) -> Iterator[str | S3Object]:
    return Finder().photos(paths)
