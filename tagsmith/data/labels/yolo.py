"""YOLO: a text file per image, whose lines start with a class number, and a list of names."""

from pathlib import Path

from ruamel.yaml import YAML, YAMLError

from tagsmith.core.errors import TagsmithError
from tagsmith.data.annotations import Entry
from tagsmith.data.labels.source import SPLIT_NAMES, LabelSource

NAME_LISTS = ("*.names", "classes.txt", "_darknet.labels", "data*.yaml", "data*.yml")
NOT_LABELS = ("classes", "readme", *SPLIT_NAMES)


def recognises(source: LabelSource) -> bool:
    return source.path.is_dir() and any(
        source.index.knows(path.stem) and source.text(path).lstrip()[:1].isdigit()
        for path in _files(source)
    )


def read(source: LabelSource) -> list[Entry]:
    names = _class_names(source)

    def read_file(path: Path) -> tuple[list[str], None]:
        numbers = [line.split()[0] for line in source.text(path).splitlines() if line.strip()]
        if unknown := [number for number in numbers if number not in names]:
            raise TagsmithError(f"{path} uses class {unknown[0]}, but {len(names)} are named")
        return [names[number] for number in numbers], None

    return source.one_per_file(_files(source), read_file)


def _files(source: LabelSource) -> list[Path]:
    return [p for p in source.files(".txt") if p.name.split(".")[0].lower() not in NOT_LABELS]


def _class_names(source: LabelSource) -> dict[str, str]:
    folder = source.path.resolve()
    places = [f"{prefix}{name}" for prefix in ("", "*/", "../", "../../") for name in NAME_LISTS]
    path = next((path for place in places for path in sorted(folder.glob(place))), None)
    if path is None:
        raise TagsmithError(
            f"{source.path} holds YOLO labels but no class names; "
            "put obj.names, classes.txt or data.yaml in it"
        )
    if path.suffix not in (".yaml", ".yml"):
        return {str(n): name for n, name in enumerate(source.text(path).strip().splitlines())}
    try:
        names = YAML(typ="base").load(source.text(path))["names"]  # every value stays text
    except (YAMLError, KeyError, TypeError) as error:
        raise TagsmithError(f"{path} is not YAML with a list of `names`") from error
    return names if isinstance(names, dict) else {str(n): name for n, name in enumerate(names)}
