"""A RAW file and its JPEG are one photo. The JPEG stands for it, and the others are its twins."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tagsmith.core.files import write_text
from tagsmith.photos.kinds import CAMERA_SUFFIXES, is_raw, suffix_of

HEAD_BYTES = 64 * 1024
EXIF_TIME = re.compile(rb"((?:19|20)\d\d:\d\d:\d\d \d\d:\d\d:\d\d)\0")


def twins_among(paths: Sequence[str], times: Callable[[Path], list[str]]) -> dict[str, list[str]]:
    """For each file that stands for others, those others. They differ only in their suffixes."""
    if not any(map(is_raw, paths)):
        return {}
    namesakes = defaultdict(list)
    for path in dict.fromkeys(paths):
        if is_raw(path) or suffix_of(path) in CAMERA_SUFFIXES:
            namesakes[os.path.splitext(path)[0]].append(path)
    twins = {}
    for files in namesakes.values():
        first, *others = sorted(files, key=lambda f: (is_raw(f), ".j" not in suffix_of(f), f))
        if raws := [f for f in others if is_raw(f) and _may_be_one_shot(first, f, times)]:
            twins[first] = raws
    return twins


def _may_be_one_shot(first: str, second: str, times: Callable[[Path], list[str]]) -> bool:
    """Two cameras may each have made an IMG_0001."""
    with suppress(OSError):  # it is in S3, or will be reported when it is read
        ours, theirs = times(Path(first)), times(Path(second))
        return not ours or not theirs or not set(ours).isdisjoint(theirs)
    return True


def exif_times(path: Path) -> list[str]:
    """When it was taken, among other times. Every format has them as plain text near its start."""
    with path.open("rb") as file:
        return sorted({time.decode() for time in EXIF_TIME.findall(file.read(HEAD_BYTES))})


class TwinRecord:
    """The identities that a project has seen as twins, so that either can go and come back."""

    def __init__(self, file: Path, present: Iterable[tuple[str, str]]) -> None:
        self._file = file
        lines = file.read_text().splitlines() if file.exists() else []
        self._saved = {tuple(line.split(" ")) for line in lines if line.count(" ") == 1}
        self._pairs = self._saved | {pair for pair in present if all(pair)}
        self._families: dict[str, set[str]] = {}
        for pair in self._pairs:
            family = set(pair).union(*(self._families.get(member, ()) for member in pair))
            self._families |= dict.fromkeys(family, family)

    def aliases(self, identity: str) -> list[str]:
        return sorted(self._families.get(identity, set()) - {identity})

    def save(self) -> None:
        if self._pairs != self._saved:
            write_text(self._file, "".join(f"{a} {b}\n" for a, b in sorted(self._pairs)))
