"""What every reader returns: labels as the source gives them, before anything is checked."""

from bisect import insort
from dataclasses import dataclass, field
from typing import Literal

from tagsmith.core.errors import listing

Unlisted = Literal["no", "unknown"]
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
    denied: list[str] = field(default_factory=list)
    """The words that are no outright."""
    answered: list[str] = field(default_factory=list)
    """The words that an answer has settled."""
    corrected: list[str] = field(default_factory=list)
    """Those of them that mend a tag or a label, and answer no question."""
    listed: bool = True
    """False for a photo that the label files don't name, or name in a row left blank."""

    def absorb(self, other: Entry) -> None:
        """Add what another row says of the same photo."""
        self.labels, self.denied = self.labels + other.labels, self.denied + other.denied
        self.listed |= other.listed

    def settle(self, word: str, applies: bool, correction: bool) -> None:
        """Take an answer, over whatever was said before."""
        self.labels, self.denied, self.ignored, self.corrected = (
            [other for other in words if other != word]
            for words in (self.labels, self.denied, self.ignored, self.corrected)
        )
        if correction:
            insort(self.corrected, word)
        insort(self.labels if applies else self.denied, word)
        self.answered = sorted({*self.answered, word})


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
    left_out: str = ""
    """What else is in the folder."""
    unlisted: Unlisted = "no"
    """What it means when a word is left off a listed photo."""
    code_pages: list[str] = field(default_factory=list)
    """The encodings of the label files that aren't Unicode."""

    @property
    def assumption(self) -> str:
        if self.unlisted == "no":
            return (
                "a word left off a listed photo is a no (if it may apply, say --unlisted unknown)"
            )
        return "a word left off a photo is unknown (if the labels are complete, say --unlisted no)"

    @property
    def encoding(self) -> str:
        """How text that isn't Unicode was read, with the words that would show a mistake."""
        if not self.code_pages:
            return ""
        words = dict.fromkeys(word for e in self.entries for word in (*e.labels, *e.denied))
        accented = listing((repr(word) for word in words if not word.isascii()), 20)
        return f"{listing(self.code_pages)}, not Unicode: {accented or 'no word has accents'}"

    @property
    def are_keywords(self) -> bool:
        """Whether people gave words and hardly denied any, so that leaving one off is a hint."""
        given = sum(len(set(entry.labels) - set(entry.answered)) for entry in self.entries)
        denied = sum(len(set(entry.denied) - set(entry.answered)) for entry in self.entries)
        return self.unlisted == "unknown" and 10 * denied < given
