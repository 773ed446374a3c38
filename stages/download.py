"""Put a data set's files in data/<dataset>/raw."""

import os
from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import write_text
from tagsmith.datasets.catalogue import CATALOGUE
from tagsmith.datasets.demo import draw_demo
from tagsmith.datasets.fetching import copy_from_s3, fetch
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace, real_checkout


def main(space: Workspace) -> None:
    raw, source, checksum = space.data("raw"), space.settings.source, space.settings.checksum
    remedy = f"get it by hand, and set datasets.{space.name}.source to the archive or folder"
    if space.name in CATALOGUE and not space.local_source:
        checksum = checksum or CATALOGUE[space.name].checksum
        remedy += f", or unpack it in FOLDER/{space.name} and set TAGSMITH_DATA=FOLDER"
        if (shelf := os.environ.get("TAGSMITH_DATA")) and (copy := local(shelf, space.name)):
            source = str(copy)
    if space.s3_source:
        copy_from_s3(space.s3_source, raw)
    elif space.in_place:
        write_text(raw / "README.txt", "This data set is a folder, and is read where it is.\n")
    elif source:
        fetch(source, checksum, raw, remedy)
    elif space.name == "demo":
        draw_demo(raw)
    else:
        raise TagsmithError(
            f"datasets.{space.name}.source is missing; give a URL, archive or folder"
        )


def local(shelf: str, name: str) -> Path | None:
    folder = real_checkout() / Path(shelf).expanduser() / name
    return folder if folder.is_dir() else None


if __name__ == "__main__":
    run_stage(main)
