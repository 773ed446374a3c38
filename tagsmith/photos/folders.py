"""Several folders of photos as one: a folder of links to them."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count, permutations
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from tagsmith.core.errors import TagsmithError


def named(folders: Iterable[Path]) -> dict[str, Path]:
    """Each under as much of its path's end as tells them apart. A single one needs no name."""
    real = {folder.resolve(): folder for folder in folders}
    if not real:
        raise TagsmithError("name at least one folder of photos")
    for folder in real.values():
        if not folder.is_dir():
            raise TagsmithError(f"{folder} is not a folder")
    outer = [folder for folder in real if not any(other in folder.parents for other in real)]
    if len(outer) == 1:
        return {"": real[outer[0]]}
    for depth in count(1):
        names = [PurePosixPath(*_parts(folder)[-depth:]) for folder in outer]
        if not any(one.is_relative_to(other) for one, other in permutations(names, 2)):
            break
    return dict(zip(map(str, names), outer, strict=True))


def _parts(folder: Path) -> list[str]:
    """On Windows, the drive's letter is the first."""
    return [name for part in folder.parts if (name := part.strip("\\/:").replace("\\", " "))]


def link(folders: Mapping[str, Path], root: Path) -> None:
    for name, folder in folders.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).symlink_to(folder.resolve(), target_is_directory=True)


@contextmanager
def as_one(folders: Mapping[str, Path]) -> Iterator[Path]:
    if "" in folders:
        yield folders[""]
        return
    with TemporaryDirectory() as scratch:
        link(folders, root := Path(scratch, "photos"))
        yield root


def path_among(folders: Mapping[str, Path], path: Path) -> str | None:
    """Its path below the folder that holds them all, if it lies in one of them."""
    for name, folder in folders.items():
        for top in (os.path.abspath(folder), os.path.realpath(folder)):
            for place in (Path(os.path.abspath(path)), Path(os.path.realpath(path))):
                if place.is_relative_to(top):
                    return (name / place.relative_to(top)).as_posix()
    return None
