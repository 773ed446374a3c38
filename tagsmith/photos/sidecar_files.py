"""Which sidecar files are a photo's."""

import os
from itertools import product
from pathlib import Path

from tagsmith.photos.kinds import RAW_SUFFIXES, SUFFIXES, is_raw, suffix_of

RAW_SPELLINGS = {
    "".join(letters)
    for suffix in RAW_SUFFIXES | {".gpr"}  # GoPro's, which LibRaw can't read
    for letters in product(*zip(suffix, suffix.upper(), strict=True))
}


def sidecars_of(photo: Path) -> list[Path]:
    """Those that exist: `photo.jpg.xmp` first, then `photo.xmp` unless that is another file's."""
    own, short = _existing(str(photo)), short_sidecar(photo)
    if short and _belongs_to_another(photo):
        short = None
    return list(dict.fromkeys(filter(None, (own, short))))


def short_sidecar(photo: Path) -> Path | None:
    """`photo.xmp`, whosever it is."""
    return _existing(os.path.splitext(photo)[0])


def sidecars_for(photo: Path, existing: list[Path], for_lightroom: bool) -> list[Path]:
    """Those that take the tags.

    Lightroom reads a RAW file's `photo.xmp`, and darktable its `photo.CR2.xmp`. Those that exist
    show which is in use.
    """
    own = Path(f"{photo}.xmp")
    if is_raw(photo):
        needs_short = (for_lightroom or not existing) and not short_sidecar(photo)
        is_free = needs_short and not _belongs_to_another(photo)
        return [*(existing or [own]), *([photo.with_suffix(".xmp")] if is_free else [])]
    if existing and (existing[0].stem == photo.name or not _has_namesake(photo)):
        return existing[:1]
    return [own]


def _existing(base: str) -> Path | None:
    return next(map(Path, filter(os.path.isfile, (f"{base}.xmp", f"{base}.XMP"))), None)


def _belongs_to_another(photo: Path) -> bool:
    """To a RAW file, or to `a.jpg` if the photo is `a.jpg.png`. A DNG yields to its original."""
    base, own = os.path.splitext(photo)[0], suffix_of(photo)
    rivals = (
        [] if is_raw(photo) and own != ".dng" else [s for s in RAW_SPELLINGS if s.lower() != own]
    )
    # Asking for each name is quicker than listing a large folder for each photo.
    return os.path.isfile(base) or any(os.access(base + s, os.F_OK) for s in rivals)


def _has_namesake(photo: Path) -> bool:
    """With a.jpg and a.png, each would replace the other's tags in a.xmp."""
    base = os.path.splitext(photo)[0]
    names = (base + spelling for suffix in SUFFIXES for spelling in (suffix, suffix.upper()))
    return any(os.access(name, os.F_OK) and not photo.samefile(name) for name in names)
