"""Which sidecar files are a photo's, and replacing one safely."""

import os
import stat
from contextlib import suppress
from itertools import product
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.text import read_bytes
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


class EditedMeanwhileError(TagsmithError):
    pass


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


def content_of(sidecar: Path) -> bytes | None:
    with suppress(FileNotFoundError):
        return read_bytes(sidecar)
    return None


def replace(sidecar: Path, before: bytes | None, after: bytes | None, photo: Path) -> None:
    """Write the sidecar, or remove it if `after` is None, provided that it still holds `before`."""
    if before is None and sidecar.is_symlink():
        raise TagsmithError(f"{sidecar} is a broken link")
    model = (photo if before is None else sidecar).stat()
    if before is not None and not (os.access(sidecar, os.W_OK) and model.st_mode & stat.S_IWUSR):
        raise TagsmithError(f"{sidecar} is read-only")
    if after is None:
        _check_unchanged(sidecar, before)
        sidecar.unlink()
        return
    with atomic(sidecar.resolve() if sidecar.is_symlink() else sidecar) as temporary:
        temporary.write_bytes(after)
        _hand_over(temporary, model, is_new=before is None)
        _check_unchanged(sidecar, before)


def _check_unchanged(sidecar: Path, before: bytes | None) -> None:
    if content_of(sidecar) != before:
        raise EditedMeanwhileError(f"another program keeps changing {sidecar}")


def _hand_over(file: Path, model: os.stat_result, is_new: bool) -> None:
    """Give a file the owner, group and permissions of another, as far as we are allowed to."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(file, model.st_uid if os.geteuid() == 0 else -1, model.st_gid)
    # A new sidecar repeats the photo's caption and place, so it is no more public than the photo.
    mode = file.stat().st_mode & (model.st_mode | 0o622) if is_new else model.st_mode
    with suppress(OSError):  # some drives have no permissions
        file.chmod(stat.S_IMODE(mode))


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
