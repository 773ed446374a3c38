"""Handing results to photo managers, each word in its place in the keyword tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.photos.in_file.rewriting import can_hold_tags
from tagsmith.photos.tag_writing import give_tags
from tagsmith.tagging.tagger import Tagged


@dataclass
class TagWriter:
    places: Mapping[str, Sequence[str]]
    twins: Mapping[str, Sequence[str]]
    """The RAW files that some images stand for."""
    xmp: bool
    embed: bool
    beside: int = 0
    """How many photos got a sidecar where their tags were to be embedded."""

    def __call__(self, result: Tagged) -> Tagged:
        """The same result, with an error if its tags could not be written."""
        if result.error:
            return result
        photo, tags = Path(result.path), [self.places.get(word, word) for word in result.tags]
        twins = list(map(Path, self.twins.get(result.path, ())))
        try:
            give_tags(photo, tags, xmp=self.xmp, embed=self.embed, twins=twins)
            if tags and self.embed:
                self.beside += len(twins) + (not can_hold_tags(photo))
        except (TagsmithError, OSError) as error:
            return replace(result, error=f"left alone: {error}")
        return result
