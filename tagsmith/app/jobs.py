"""Long work that belongs to the server, so that it outlives the tab that started it."""

import threading
from collections.abc import Iterator

from tagsmith.core.errors import TagsmithError


class Job:
    """One at a time."""

    def __init__(self) -> None:
        self.title, self.news, self.failure = "", "", ""
        self._thread = threading.Thread()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def start(self, title: str, work: Iterator[str]) -> None:
        """`work` yields news of itself."""
        if self.is_running:
            raise TagsmithError(f"wait until this is done: {self.title}")
        self.title, self.news, self.failure = title, "Starting", ""
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)
        self._thread.start()

    def _run(self, work: Iterator[str]) -> None:
        try:
            for news in work:
                self.news = news
        except Exception as error:
            self.failure = str(error)
            if not isinstance(error, TagsmithError | OSError):
                raise
