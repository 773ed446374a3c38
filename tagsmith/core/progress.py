"""Progress with time left, on standard error: a bar in a terminal, occasional lines in a log."""

import re
import sys
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

Item = TypeVar("Item")
SECONDS_BETWEEN_LINES = 20


def say(message: str) -> None:
    print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Escape control characters, which in a file's name could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], text)


def progress(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    if sys.stderr.isatty():
        yield from _with_bar(items, description, total)
        return
    start = last_line = time.monotonic()
    for done, item in enumerate(items, start=1):
        yield item
        if (now := time.monotonic()) - last_line >= SECONDS_BETWEEN_LINES:
            left = timedelta(seconds=round((now - start) / done * max(total - done, 0)))
            say(f"{description}: {done}/{total}, {left} left")
            last_line = now


def _with_bar(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    from rich import progress as bars
    from rich.console import Console

    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        yield from bar.track(items, total=total, description=description)
