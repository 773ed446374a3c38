"""Putting a data set's files in its project."""

import os
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic, write_text
from tagsmith.datasets.catalogue import CATALOGUE
from tagsmith.datasets.demo import draw_demo
from tagsmith.datasets.fetching import copy_from_s3, fetch
from tagsmith.project.workspace import Workspace


def download(space: Workspace, home: Path) -> None:
    """A relative `TAGSMITH_DATA` starts from `home`."""
    source, checksum = space.local_source or space.settings.source, space.settings.checksum
    remedy = f"get it by hand, and set datasets.{space.name}.source to the archive or folder"
    if space.name in CATALOGUE and not space.local_source:
        checksum = checksum or CATALOGUE[space.name].checksum
        remedy += f", or unpack it in FOLDER/{space.name} and set TAGSMITH_DATA=FOLDER"
        if copies := os.environ.get("TAGSMITH_DATA"):
            copy = home / Path(copies).expanduser() / space.name
            source = copy if copy.is_dir() else source

    with atomic(space.data("raw")) as raw:
        if space.s3_source:
            copy_from_s3(space.s3_source, raw)
        elif space.in_place:
            write_text(raw / "README.txt", "This data set is a folder, and is read where it is.\n")
        elif source:
            fetch(str(source), checksum, raw, remedy)
        elif space.is_demo:
            draw_demo(raw)
        else:
            raise TagsmithError(
                f"datasets.{space.name}.source is missing; give a URL, archive or folder"
            )
