"""What is known of a photo's file, remembered for as long as the file stays unchanged."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from tagsmith.cache.store import Store
from tagsmith.core.parallel import batches, threaded
from tagsmith.core.progress import progress
from tagsmith.photos import jpeg, xmp
from tagsmith.photos.identity import USUAL_SIZE, Photo
from tagsmith.photos.images import UnreadableImageError, as_rgb
from tagsmith.photos.places import state_of

VERSION = 2
"""Raise it when a file's facts would come out differently."""


@dataclass(frozen=True)
class PhotoFacts:
    identity: str = ""
    file_hash: str = ""
    """What 0.1.0 knew the photo by, in its splits and its cache."""
    perceptual_hash: int | None = None
    error: str | None = None
    rendition: str = ""
    """What its vectors are cached under."""
    aliases: Sequence[str] = ()
    """The identities of its twins, past and present. Only a project knows them."""
    has_our_record: bool = False
    """Whether tags may have been written into it."""


def identities_by_state() -> Store:
    """From a file's state to its photo's rendition, for files that have been embedded."""
    return Store("files", f"identities-{VERSION}")


def survey(paths: Iterable[Path | str], *, quick: bool = False) -> list[PhotoFacts]:
    """Read every photo once, so that a damaged one is found before any training.

    With `quick`, a JPEG is decoded only if its structure leaves doubt. Identities and errors are
    the same, but the hashes that only training needs may be missing.
    """
    store = Store("files", f"facts-{VERSION}")
    real = cache(os.path.realpath)  # a project reaches its photos through a link
    parts = map(os.path.split, map(str, paths))
    files = [(state_of(path := os.path.join(real(folder), name)), path) for folder, name in parts]
    found = {state: path for state, path in files if isinstance(state, str)}
    known = {s: PhotoFacts(*json.loads(fields)) for s, fields in store.get_many(found).items()}
    facts = {state: each for state, each in known.items() if quick or each.file_hash}
    new = {state: Path(path) for state, path in found.items() if state not in facts}
    pairs = zip(new, threaded(partial(_examine, quick=quick), new.values()), strict=True)
    for batch in batches(progress(pairs, "checking photos", len(new)), 64):
        facts.update(batch)
        store.put((s, json.dumps([*vars(f).values()]).encode()) for s, f in batch if not f.error)
    return [facts[s] if isinstance(s, str) else PhotoFacts(error=str(s)) for s, _ in files]


def _examine(path: Path, quick: bool) -> PhotoFacts:
    try:
        photo = Photo(path)
        metadata = photo.content[: jpeg.header(photo.content)[1] if photo.is_jpeg else None]
        is_noted = xmp.NAMESPACES["tagsmith"].encode() in metadata
        facts = PhotoFacts(photo.identity, rendition=photo.rendition, has_our_record=is_noted)
        if quick and photo.is_jpeg and jpeg.surely_decodes(photo.content):
            return facts
        from tagsmith.photos.duplicates import perceptual_hash

        small = as_rgb(photo.decoded(64 if photo.is_jpeg else USUAL_SIZE))
        return replace(facts, file_hash=photo.file_hash, perceptual_hash=perceptual_hash(small))
    except UnreadableImageError as error:
        return PhotoFacts(error=str(error))
