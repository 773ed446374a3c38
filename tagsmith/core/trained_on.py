"""The photos that a model learned from, as one short text that a bundle can carry."""

from collections.abc import Iterable

DIGITS = 12
"""So many of an identity's are kept: one photo in 2 billion is mistaken for one of 100,000."""


def as_text(identities: Iterable[str]) -> str:
    return " ".join(sorted({identity[:DIGITS] for identity in identities}))


def are_among(identities: Iterable[str], text: str) -> list[bool]:
    listed = set(text.split())
    return [identity[:DIGITS] in listed for identity in identities]
