"""YOLO: a text file per image, whose lines start with a class number, and a list of names."""

import re
from functools import cache, partial
from pathlib import Path

from ruamel.yaml import YAML, YAMLError

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.image_names import split_named
from tagsmith.labels.source import LabelSource

UNLISTED: Unlisted = "no"

NAME_LISTS = ("*.names", "classes.txt", "_darknet.labels", "*.yaml", "*.yml")
OBJECT = re.compile(r"\s*\d+( +[-\d.e]+){4}")


def recognises(source: LabelSource) -> bool:
    return any(
        source.index.knows(path.stem) and OBJECT.match(source.text(path)) for path in _files(source)
    )


def read(source: LabelSource) -> list[Entry]:
    names_in = cache(partial(_class_names, source))
    top = source.path.resolve()

    def read_file(path: Path) -> tuple[list[str], None]:
        # The nearest list, since each batch that labelImg saves has its own.
        folder = top / path.parent.relative_to(source.path)
        nearby = [folder, *folder.parents][: len(folder.parts) - len(top.parts) + 3]
        if (names := next(filter(None, map(names_in, nearby)), None)) is None:
            raise TagsmithError(f"{path} has no obj.names, classes.txt or data.yaml near it")
        numbers = [line.split()[0] for line in source.text(path).splitlines() if line.strip()]
        if unknown := [number for number in numbers if number not in names]:
            raise TagsmithError(f"{path} uses class {unknown[0]}, but {len(names)} are named")
        return [names[number] for number in numbers], None

    return source.one_per_file(_files(source), read_file)


def _files(source: LabelSource) -> list[Path]:
    def is_a_list(name: str) -> bool:
        return name.lower().startswith(("classes.", "readme.")) or bool(split_named(name[:-4]))

    files = source.files(".txt") if source.path.is_dir() else []
    return [path for path in files if source.index.knows(path.stem) or not is_a_list(path.name)]


def _class_names(source: LabelSource, folder: Path) -> dict[str, str] | None:
    for path in (path for pattern in NAME_LISTS for path in sorted(folder.glob(pattern))):
        text = source.text(path)
        if path.suffix not in (".yaml", ".yml"):
            return {str(number): name for number, name in enumerate(text.strip().splitlines())}
        if re.search(r"(^|[\r\n])names\s*:", text):
            try:
                names = YAML(typ="base").load(text)["names"]  # every value stays text
            except YAMLError as error:
                raise TagsmithError(f"{path} is not valid YAML") from error
            return names if isinstance(names, dict) else {str(n): v for n, v in enumerate(names)}
    return None
