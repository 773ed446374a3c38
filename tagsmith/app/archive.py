"""The photos that have been embedded so far, and how the rest are getting on."""

import multiprocessing
import time
from collections import deque
from collections.abc import Callable

import numpy as np

from tagsmith.app.embedder import Batch, send_batches
from tagsmith.project.workspace import Workspace

RETRY_AFTER = 5


class Archive:
    """One thread runs `fill`, and others may read meanwhile: nothing is ever removed or moved."""

    def __init__(self) -> None:
        self.total, self.is_complete = 0, False
        self.problem: str | None = None
        self.identities: dict[str, str] = {}
        self.unreadable: dict[str, str] = {}
        self.paths: dict[str, str] = {}
        """By identity."""
        self._rows: dict[str, int] = {}
        self._summaries = np.zeros((0, 0), np.float32)
        self._recent: deque[tuple[float, int]] = deque(maxlen=6)

    @property
    def done(self) -> int:
        return len(self.identities) + len(self.unreadable)

    @property
    def seconds_left(self) -> float | None:
        if not self._recent:
            return None
        (start, before), (end, after) = self._recent[0], self._recent[-1]
        return (self.total - after) * (end - start) / (after - before) if after > before else None

    def rows(self, identities: list[str]) -> np.ndarray:
        return np.array([self._rows[identity] for identity in identities], int)

    @property
    def summaries(self) -> np.ndarray:
        return self._summaries[: len(self._rows)]

    def fill(self, space: Workspace, on_news: Callable[[], None]) -> None:
        """Until all are embedded. After a fault, such as a missing drive, it tries again."""
        processes = multiprocessing.get_context("spawn")
        while not self.is_complete:
            ours, theirs = processes.Pipe(duplex=False)
            processes.Process(target=send_batches, args=(space, theirs), daemon=True).start()
            theirs.close()
            try:
                while isinstance(news := ours.recv(), Batch):
                    self._add(news)
                    on_news()
            except EOFError:
                news = "embedding stopped unexpectedly, perhaps for lack of memory"
            self.problem, self.is_complete = news, news is None
            on_news()
            time.sleep(RETRY_AFTER if news else 0)

    def _add(self, batch: Batch) -> None:
        if len(self._summaries) < (needed := len(self._rows) + len(batch.summaries)):
            larger = np.zeros((max(needed, batch.total), batch.summaries.shape[1]), np.float32)
            larger[: len(self._rows), : self._summaries.shape[1]] = self.summaries
            self._summaries = larger
        for (path, identity), summary in zip(
            batch.identities.items(), batch.summaries, strict=True
        ):
            self._summaries[row := self._rows.get(identity, len(self._rows))] = summary
            self._rows[identity], self.paths[identity], self.identities[path] = row, path, identity
            self.unreadable.pop(path, None)
        self.unreadable |= batch.unreadable
        self.total, self.problem = batch.total, None
        self._recent.append((time.monotonic(), self.done))
