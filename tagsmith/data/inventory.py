"""What is known of an image file, remembered for as long as the file stays unchanged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tagsmith.core.files import file_hash
from tagsmith.core.parallel import threaded
from tagsmith.core.progress import progress
from tagsmith.core.recipes import code_hash
from tagsmith.core.store import per_file
from tagsmith.data.images import UnreadableImageError, check_size, load_image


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
    hash_of = content_hasher()
    look_of = per_file(f"looks-{code_hash('data/images', 'data/duplicates')}", _look)

    def facts(path: Path) -> ImageFacts:
        try:
            return ImageFacts(hash_of(path), look_of(path))
        except UnreadableImageError as error:
            return ImageFacts(error=str(error))

    return list(progress(threaded(facts, paths), "checking images", len(paths)))


def _look(path: Path) -> int | None:
    from tagsmith.data.duplicates import perceptual_hash

    return perceptual_hash(load_image(path, 64))
