"""What the server holds: the latest snapshot, which it keeps fresh, and what can be undone."""

import secrets
import threading
import traceback
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from tagsmith.app.archive import Archive
from tagsmith.app.jobs import Job
from tagsmith.app.proposals import COMMON
from tagsmith.app.snapshot import Snapshot
from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import batches
from tagsmith.labels.answers import Answer, append_answers
from tagsmith.project.project import Project
from tagsmith.project.workspace import Workspace

ENOUGH_TO_START, GROWTH = 64, 1.5
LOOK_EVERY = 2


class Review:
    """Whoever uses or changes `now` holds `lock`."""

    def __init__(self, project: Project) -> None:
        self.project, self.space, self.archive = project, Workspace.open(project.folder), Archive()
        if not self.space.local_source or self.space.local_source.is_file():
            project.workspace()  # fetches the photos
        self.lock, self.job = threading.RLock(), Job()
        self.now: Snapshot | None = None
        self.version, self.can_propose = 0, False
        self.problem: str | None = None
        self.skipped: dict[str, set[str]] = defaultdict(set)
        """For each word, the photos of which someone couldn't tell."""
        self.undoings: dict[str, list[Answer]] = {}
        self._last_saved: tuple[str, list[Answer]] = "", []
        self._since_reading: list[Answer] = []
        self._state: list[str] | None = None
        """Of the files that `now` stands for, or None if it is behind them."""
        self._wake = threading.Event()

    def start(self) -> None:
        jobs: list[Callable[[], None]] = [
            lambda: self.archive.fill(self.space, self._wake.set),
            self._keep_fresh,
        ]
        for job in jobs:
            threading.Thread(target=job, daemon=True).start()

    def refresh(self) -> None:
        self._state = None
        self._wake.set()

    @property
    def is_behind(self) -> bool:
        return self._state is None

    def save(self, answers: list[Answer]) -> str:
        """Returns once they are on disk, with a receipt for `undo`."""
        receipt, last = self._last_saved
        if answers != last or receipt not in self.undoings:  # or else it is a double click
            receipt, before = secrets.token_hex(4), list(map(self._as_it_was, answers))
            self._save(answers)
            self.undoings[receipt], self._last_saved = before, (receipt, answers)
        return receipt

    def undo(self, receipt: str) -> None:
        if receipt not in self.undoings:
            raise TagsmithError("those answers were undone already, or given before a restart")
        self._save(self.undoings[receipt])
        del self.undoings[receipt]

    def _save(self, answers: list[Answer]) -> None:
        was_current = self._state == self.space.state_of_labels()
        self._since_reading += append_answers(self.space.answers, answers)
        if self.now and self.now.learn(answers) and was_current:
            self._state = self.space.state_of_labels()
        else:
            self.refresh()

    def _as_it_was(self, answer: Answer) -> Answer:
        now = self.now
        if now and (word := now.number_of(answer.word)) is not None and answer.photo in now.row_of:
            cell = now.cells[now.row_of[answer.photo], word]
            if cell.answered:
                return replace(answer, applies=bool(cell.yes), correction=bool(cell.corrected))
        return replace(answer, applies=None)

    def _keep_fresh(self) -> None:
        while True:
            self._wake.wait(LOOK_EVERY)
            self._wake.clear()
            try:
                if self._is_due():
                    self._read_again()
                self.space.require_images()
                self._embed_proposals()
                self.problem = None
            except (TagsmithError, OSError) as error:
                self.problem = str(error)
            except Exception as error:  # the page must say so, and not wait for ever
                before = self.problem
                self.problem = f"tagsmith has a fault ({error!r}); the terminal has the details"
                if self.problem != before:
                    traceback.print_exc()

    def _is_due(self) -> bool:
        archive, now = self.archive, self.now
        if now is None:
            return len(archive.paths) >= ENOUGH_TO_START or archive.is_complete
        with self.lock:
            changed = self._state != self.space.state_of_labels()
        has_grown = len(archive.paths) > GROWTH * len(now.photos)
        return changed or has_grown or archive.is_complete != now.is_complete

    def _read_again(self) -> None:
        with self.lock:
            state, self._since_reading = self.space.state_of_labels(), []
        fresh = Snapshot(self.project.workspace(), self.archive)
        for word in range(len(fresh.words)):
            fresh.standing(word)
        with self.lock:
            whole = fresh.learn(self._since_reading)
            self.now, self.space, self.version = fresh, fresh.space, self.version + 1
            self._state = state if whole and state == self.space.state_of_labels() else None

    def _embed_proposals(self) -> None:
        """A few at a time, so that someone who types a word at once need not wait for them."""
        if not (now := self.now) or self.can_propose or now.words or not now.reads_text:
            return
        for words in batches(COMMON, 4):
            if self._is_due():
                self._wake.set()
                return
            now.meaning_of(words)
        self.can_propose, self.version = True, self.version + 1
