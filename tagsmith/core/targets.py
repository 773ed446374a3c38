"""What a user asks of a word, and what a bundle keeps to honour it."""

from pydantic import Field, model_validator

from tagsmith.core.settings import Settings


class Target(Settings):
    """The least that a word should reach. Where the two conflict, the recall is kept."""

    precision: float | None = Field(default=None, gt=0, lt=1)
    recall: float | None = Field(default=None, gt=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _asks_for_something(cls, given: object) -> object:
        if not isinstance(given, dict) or all(level is None for level in given.values()):
            raise ValueError("give a precision or a recall, as in {recall: 0.9}")
        return given

    def __str__(self) -> str:
        return " and ".join(f"a {name} of {level:g}" for name, level in self if level)


class RecallLevel(Settings):
    thresholds: list[float]
    """One for each word."""
    unmeasured: list[str] = []
    """The words whose threshold is a guess, since too few answers tell."""
    unmet: list[str] = []
    """The words that reach the recall only by going on most photos."""
