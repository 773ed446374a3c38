"""What a user asks of a word, and what a bundle keeps to honour it."""

from typing import Self

from pydantic import Field, model_validator

from tagsmith.core.settings import Settings


class Target(Settings):
    """The least that a word should reach. Where the two conflict, the recall is kept."""

    precision: float | None = Field(default=None, gt=0, lt=1)
    recall: float | None = Field(default=None, gt=0, lt=1)

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.precision or self.recall):
            raise ValueError("give a precision or a recall, as in {recall: 0.9}")
        return self

    def __str__(self) -> str:
        return " and ".join(f"a {name} of {level:g}" for name, level in self if level)


class RecallLevel(Settings):
    thresholds: list[float]
    """One for each word."""
    unmeasured: list[str] = []
    """The words whose threshold is a guess, since too few answers tell."""
    unmet: list[str] = []
    """The words that reach the recall only by going on most photos."""
