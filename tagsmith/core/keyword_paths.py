"""A keyword's path from the root of its tree, as in `Places|Norway|Oslo`."""

from collections.abc import Iterable

from tagsmith.core.words import tidy

SEPARATOR = "|"


def levels_of(label: str) -> list[str]:
    """A label with an empty level, such as `C|`, is no path."""
    levels = list(map(tidy, label.split(SEPARATOR)))
    return levels if all(levels) else [tidy(label)]


def leaf_of(label: str) -> str:
    return levels_of(label)[-1]


def is_path(label: str) -> bool:
    return SEPARATOR in label and len(levels_of(label)) > 1


def path_of(levels: Iterable[str]) -> str:
    return SEPARATOR.join(levels)


def tidy_path(label: str) -> str:
    return path_of(levels_of(label))
