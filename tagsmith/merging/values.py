"""Three-way merges of plain values: what one side changed stands."""

from collections.abc import Callable, MutableMapping, Sequence
from typing import Any, Literal, NamedTuple

from tagsmith.core.errors import TagsmithError

Keep = Literal["ours", "theirs"] | None
"""Whose change stands where the two can't both."""
ABSENT: Any = object()


class ClashError(TagsmithError):
    def __init__(self, place: str) -> None:
        super().__init__(f"both sides changed {place}")


class Versions[Value](NamedTuple):
    base: Value
    ours: Value
    theirs: Value

    def map[Other](self, function: Callable[[Value], Other]) -> Versions[Other]:
        return Versions(*map(function, self))

    @property
    def diverge(self) -> bool:
        return self.base != self.ours != self.theirs != self.base

    def pick(self, place: str, keep: Keep = None) -> Value:
        if not self.diverge:
            return self.theirs if self.ours == self.base else self.ours
        if not keep:
            raise ClashError(place)
        return self.ours if keep == "ours" else self.theirs


def merged_items[Value](lists: Versions[Sequence[Value]]) -> list[Value]:
    """With what either side added, and without what either removed."""
    base, ours, theirs = lists
    kept = [item for item in ours if item in theirs or item not in base]
    return kept + [item for item in theirs if item not in ours and item not in base]


def merged_value(
    values: Versions[Any], place: str, keep: Keep, is_set: Callable[[str], bool]
) -> Any:
    """Mappings merge by key, in place in ours. Lists merge by item where `is_set` says so."""
    base, ours, theirs = values
    if values.diverge and all(isinstance(side, MutableMapping) for side in (ours, theirs)):
        base = base if isinstance(base, MutableMapping) else {}
        for key in [*ours, *(key for key in theirs if key not in ours)]:
            sides = Versions(*(side.get(key, ABSENT) for side in (base, ours, theirs)))
            if (value := merged_value(sides, f"{place}.{key}", keep, is_set)) is ABSENT:
                ours.pop(key, None)
            elif value is not sides.ours:
                ours[key] = value
        return ours
    if values.diverge and is_set(place) and all(isinstance(s, list) for s in (ours, theirs)):
        return merged_items(Versions(base if isinstance(base, list) else [], ours, theirs))
    return values.pick(place, keep)
