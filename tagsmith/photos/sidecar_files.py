"""Which sidecar files are a photo's."""

import os
from itertools import product
from pathlib import Path

from tagsmith.photos.walking import SUFFIXES

RAW_SUFFIXES = frozenset(
    ".3fr .arw .cr2 .cr3 .crw .dcr .dng .erf .fff .gpr .iiq .kdc .mef .mos .mrw .nef .nrw "  # noqa: SIM905
    ".orf .ori .pef .raf .raw .rw2 .rwl .sr2 .srf .srw .x3f".split()
)
RAW_SPELLINGS = {
    "".join(letters)
    for suffix in RAW_SUFFIXES
    for letters in product(*zip(suffix, suffix.upper(), strict=True))
}


def sidecars_of(photo: Path) -> list[Path]:
    """Those that exist: `photo.jpg.xmp` first, then `photo.xmp` unless that is a RAW file's."""
    own, short = _existing(str(photo)), short_sidecar(photo)
    if short and _belongs_to_another(photo):
        short = None
    return list(dict.fromkeys(filter(None, (own, short))))


def short_sidecar(photo: Path) -> Path | None:
    """`photo.xmp`, whosever it is."""
    return _existing(os.path.splitext(photo)[0])


def sidecar_for(photo: Path, existing: list[Path]) -> Path:
    """The one that takes the tags."""
    if existing and (existing[0].stem == photo.name or not _has_namesake(photo)):
        return existing[0]
    return Path(f"{photo}.xmp")


def _existing(base: str) -> Path | None:
    return next(map(Path, filter(os.path.isfile, (f"{base}.xmp", f"{base}.XMP"))), None)


def _belongs_to_another(photo: Path) -> bool:
    """To a RAW file, or to `a.jpg` if the photo is `a.jpg.png`."""
    base = os.path.splitext(photo)[0]
    # Asking for each name is quicker than listing a large folder for each photo.
    return os.path.isfile(base) or any(os.access(base + s, os.F_OK) for s in RAW_SPELLINGS)


def _has_namesake(photo: Path) -> bool:
    """With a.jpg and a.png, each would replace the other's tags in a.xmp."""
    base = os.path.splitext(photo)[0]
    names = (base + spelling for suffix in SUFFIXES for spelling in (suffix, suffix.upper()))
    return any(os.access(name, os.F_OK) and not photo.samefile(name) for name in names)
