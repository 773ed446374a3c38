"""What is known of an image file, remembered for as long as the file stays unchanged."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tagsmith.cache.store import Store, per_file
from tagsmith.core.files import file_hash
from tagsmith.core.parallel import batches, threaded
from tagsmith.core.progress import progress
from tagsmith.core.recipes import code_hash
from tagsmith.photos.images import UnreadableImageError, check_size, load_image
from tagsmith.photos.places import state_of


@dataclass(frozen=True)
class ImageFacts:
    hash: str = ""
    look: int | None = None
    """Its perceptual hash."""
    error: str | None = None


def content_hasher() -> Callable[[Path], str]:
    remembered = per_file("hashes", file_hash)

    def content_hash(path: Path) -> str:
        check_size(path)
        try:
            return str(remembered(path))
        except OSError as error:
            raise UnreadableImageError(error.strerror or str(error)) from error

    return content_hash


def survey(paths: Sequence[Path]) -> list[ImageFacts]:
    """Decode every image once, so that a damaged one is found before any training."""
    store = Store("files", f"facts-{code_hash('photos/images', 'photos/duplicates')}")
    states = [state_of(str(path)) for path in paths]
    files = {s: path for s, path in zip(states, paths, strict=True) if isinstance(s, str)}
    facts = {s: ImageFacts(*json.loads(known)) for s, known in store.get_many(files).items()}

    new = {state: path for state, path in files.items() if state not in facts}
    examined = threaded(partial(_examine, content_hasher()), new.values())
    pairs = progress(zip(new, examined, strict=True), "checking images", len(new))
    for batch in batches(pairs, 64):
        facts.update(batch)
        store.put((s, json.dumps([f.hash, f.look]).encode()) for s, f in batch if not f.error)
    return [facts[s] if isinstance(s, str) else ImageFacts(error=str(s)) for s in states]


def _examine(hash_of: Callable[[Path], str], path: Path) -> ImageFacts:
    from tagsmith.photos.duplicates import perceptual_hash

    try:
        return ImageFacts(hash_of(path), perceptual_hash(load_image(path, 64)))
    except UnreadableImageError as error:
        return ImageFacts(error=str(error))
