"""Answers: what a person said of a photo and a word.

They are lines of JSON that are only ever appended, in a file for each person and machine, so git
never has two edits to one file to merge. The latest answer wins.
"""

import getpass
import json
import os
import platform
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from tagsmith.cache.folder import cache_folder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.hashing import digest


@dataclass(frozen=True)
class Answer:
    word: str
    applies: bool | None
    """None takes back what was said before."""
    photo: str
    """Its identity."""
    path: str
    """Where the photo was, for people, and for following it once it is retouched."""
    source: str = ""
    """The corrections file that gave the answer, if one did."""
    correction: bool = False
    """Whether it mends a tag or a label, and answers no question."""
    merging: str = ""
    """The word whose merging into this one called for the answer. It stands while that does."""
    time: str = ""

    def __post_init__(self) -> None:
        texts = self.word, self.photo, self.path, self.source, self.merging, self.time
        if not all(isinstance(text, str) for text in texts) or self.applies not in (
            True,
            False,
            None,
        ):
            raise ValueError("a field has the wrong type")


def read_answers(folder: Path) -> list[Answer]:
    """Everyone's, the oldest first."""
    answers = [answer for file in sorted(folder.glob("*.jsonl")) for answer in _read(file)]
    return sorted(answers, key=lambda answer: answer.time)


def _latest_time(folder: Path) -> str:
    """Each file's times only rise, so its end tells."""
    times = []
    for file in folder.glob("*.jsonl"):
        with file.open("rb") as content:
            content.seek(max(file.stat().st_size - 100_000, 0))
            times += re.findall(rb'"time": "([\d:.T+-]{32})"}', content.read())
    return max(times, default=b"").decode()


def _read(file: Path) -> Iterable[Answer]:
    for number, line in enumerate(file.read_bytes().splitlines(), start=1):
        try:
            yield Answer(**json.loads(line))
        except (ValueError, TypeError) as error:
            if line.strip() and not _was_cut_short(line):
                raise TagsmithError(
                    f"{file} line {number} is no answer; mend or remove it"
                ) from error


def _was_cut_short(line: bytes) -> bool:
    """By a kill or a full disk. Nobody was told that this answer was saved."""
    return line.startswith(b'{"word"'[: len(line)]) and not line.rstrip().endswith(b'"}')


def append_answers(folder: Path, answers: list[Answer]) -> list[Answer]:
    """Return once they are on disk. They are dated after all others, whatever the clock says."""
    time = datetime.now(UTC)
    if after := _latest_time(folder):
        time = max(time, datetime.fromisoformat(after) + timedelta(microseconds=1))
    dated = [replace(answer, time=time.isoformat(timespec="microseconds")) for answer in answers]
    if dated:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / _own_name(folder)
        lines = "".join(json.dumps(vars(answer), ensure_ascii=False) + "\n" for answer in dated)
        with FileLock(cache_folder("locks") / f"{path.name}.lock"), path.open("a+b") as file:
            file.seek(max(file.tell() - 1, 0))
            unfinished = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * unfinished + lines.encode())
            file.flush()
            os.fsync(file.fileno())
    return dated


def _own_name(folder: Path) -> str:
    try:
        person = re.sub(r"\W+", "-", getpass.getuser())
    except KeyError, OSError:  # as in a container
        person = "someone"
    return f"{person}-{digest(platform.node(), str(folder.resolve()))[:8]}.jsonl"
