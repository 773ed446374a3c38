"""Messages, and progress with time left, on standard error."""

import re
import sys
import threading
from collections.abc import Iterable, Iterator

SECONDS_BETWEEN_LOG_LINES = 20
_hushed = threading.Event()


def hush() -> None:
    """For a process that shows its progress elsewhere."""
    _hushed.set()


def say(message: str) -> None:
    if not _hushed.is_set():
        print(*map(printable, message.split("\n")), sep="\n", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Escape control characters, which in a file's name could command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", lambda c: ascii(c[0])[1:-1], text)


def progress[Item](items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    from tqdm import tqdm

    pause = 0.2 if sys.stderr.isatty() else SECONDS_BETWEEN_LOG_LINES
    yield from tqdm(
        items,
        description,
        total,
        leave=False,
        mininterval=pause,
        delay=pause,
        disable=_hushed.is_set(),
    )
