"""Where a photo's tags are written: to its sidecar, into the photo itself, or to both."""

from collections.abc import Sequence
from pathlib import Path

from tagsmith.photos.in_file.rewriting import can_hold_tags
from tagsmith.photos.in_file.tags import embed_tags
from tagsmith.photos.keywords import PhotoKeywords
from tagsmith.photos.sidecar_files import sidecars_of
from tagsmith.photos.sidecars import write_tags
from tagsmith.photos.spelling import Tag, as_keywords, other_than


def give_tags(
    photo: Path,
    tags: Sequence[Tag],
    insisted: Sequence[Tag] = (),
    *,
    xmp: bool,
    embed: bool,
    twins: Sequence[Path] = (),
) -> bool:
    """Say whether a file changed. A tag that a person deleted from one twin goes to none.

    With `embed` alone, a sidecar still gets the tags if the photo can't hold them, or if it exists
    and would hide them.
    """
    files = [photo, *twins]
    if twins and tags:
        for read in (PhotoKeywords(file, sidecars_of(file)) for file in files):
            rejected = read.rejected([read.inside, *read.sidecars], insisted)
            tags = other_than(as_keywords(tags), rejected)
    changed = [_give_one(file, tags, insisted, xmp, embed) for file in files]
    return any(changed)


def _give_one(
    photo: Path, tags: Sequence[Tag], insisted: Sequence[Tag], xmp: bool, embed: bool
) -> bool:
    inside = embed and can_hold_tags(photo)
    beside = xmp or not inside or bool(sidecars_of(photo))
    # Sidecars go first, while the photo still tells which of their keywords came from us.
    changed = beside and write_tags(photo, tags, insisted, for_lightroom=embed and bool(tags))
    return (inside and embed_tags(photo, tags, insisted)) or changed
