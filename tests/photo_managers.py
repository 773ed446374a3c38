"""exiftool and darktable, and what other managers do to a sidecar, done with exiftool."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

FIELDS = ("Subject", "HierarchicalSubject", "TagsList")
DESCRIPTION = {
    "Rating": 4,
    "Label": "Red",
    "Title": "Farm",
    "Description": "The old farm",
    "Creator": "The club",
    "Rights": "Ours",
}
RELEASED = Path(__file__).parent / "stored/sidecar-0.1.0/photo.jpg.xmp"
RELEASED_TAGS = ["cat", "AC/DC", "a|b", "Smith, John"]
"""What release 0.1.0 wrote there, for a photo with the keyword Animals|Horse."""


def program(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    command = [name, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout


def exiftool(*arguments):
    return program("exiftool", "-q", "-overwrite_original", *arguments)


def fields_of(path):
    [found] = json.loads(exiftool("-json", "-XMP:all", path))
    listed = {name: found.get(name, []) for name in FIELDS}
    return found | {k: sorted(v) if isinstance(v, list) else [v] for k, v in listed.items()}


def keyword_fields(path):
    return list(map(fields_of(path).get, FIELDS))


def description_of(path):
    return {name: value for name, value in fields_of(path).items() if name in DESCRIPTION}


def describe(photo):
    keyword = ("-XMP:Subject=Horse", "-XMP:HierarchicalSubject=Animals|Horse")
    exiftool(*(f"-XMP:{name}={value}" for name, value in DESCRIPTION.items()), *keyword, photo)
    return photo


def sidecar(photo):
    return Path(f"{photo}.xmp")


def darktable(photo, rewrite=False):
    """Import a photo into a new library, and return the XMP of its export."""
    home = Path(tempfile.mkdtemp(dir=photo.parent))
    settings = ["--conf", f"write_sidecar_files={'on import' if rewrite else 'never'}"]
    folders = ["--configdir", home / "config", "--cachedir", home / "cache"]
    program("darktable-cli", photo, home / "out.jpg", "--core", *folders, *settings)
    return fields_of(home / "out.jpg")


def digikam_rewrite(photo):
    paths = [path.split("/") for path in fields_of(sidecar(photo))["TagsList"]]
    exiftool(
        *(f"-XMP:Subject={path[-1]}" for path in paths),
        *(f"-XMP:HierarchicalSubject={'|'.join(path)}" for path in paths),
        sidecar(photo),
    )


def immich_rewrite(photo):
    paths = fields_of(sidecar(photo))["TagsList"]
    exiftool(*(f"-XMP:TagsList={path}" for path in reversed(paths)), sidecar(photo))


def darktable_rewrite(photo):
    darktable(photo, rewrite=True)
    assert b"darktable:history" in sidecar(photo).read_bytes()


def lightroom_save(photo, delete=(), add=()):
    """It writes into the file, lists parents singly too, and repeats the flat list in IPTC."""
    paths = [p for p in (*fields_of(photo)["HierarchicalSubject"], *add) if p not in delete]
    words = dict.fromkeys(level for path in paths for level in path.split("|"))
    exiftool(
        *(f"-XMP:HierarchicalSubject={path}" for path in paths),
        *(f"-{field}={word}" for field in ("XMP:Subject", "IPTC:Keywords") for word in words),
        photo,
    )
