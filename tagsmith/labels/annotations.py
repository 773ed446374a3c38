"""What every reader returns: labels as the source gives them, before anything is checked."""

from dataclasses import dataclass, field
from typing import Literal

ProblemKind = Literal["missing", "unreadable", "repeated", "conflict", "bad label file"]


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    path: str
    detail: str

    def __str__(self) -> str:
        return f"{self.path} ({self.detail})"


@dataclass
class Entry:
    image: str
    """The image's path below the data set's folder, or its name as a label file writes it."""
    labels: list[str]
    ignored: list[str] = field(default_factory=list)
    split: str | None = None
    place: str = ""
    """Where the label file says this, for messages."""


@dataclass
class Annotations:
    format: str
    entries: list[Entry]
    vocabulary: list[str] | None = None
    """The labels that a benchmark declares. Without it, they are taken from the entries."""
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """How the labels were understood."""
    unlabelled: int = 0
    """How many images in the folder have no entry."""
