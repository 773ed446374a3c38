"""The JSON of the labelme tool: a file per image, with shapes and ticked flags."""

from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.source import LabelSource

UNLISTED: Unlisted = "no"


def recognises(source: LabelSource) -> bool:
    return source.containing(".json", '"shapes"')


def read(source: LabelSource) -> list[Entry]:
    def read_file(path: Path) -> tuple[list[str], str | None]:
        document = source.json(path)
        try:
            shapes = [
                str(shape["label"]) for shape in document["shapes"] if shape["label"] is not None
            ]
            flags = [flag for flag, ticked in (document.get("flags") or {}).items() if ticked]
        except (KeyError, TypeError, AttributeError) as error:
            raise TagsmithError(f"{path} is not a labelme file: it lacks {error}") from error
        return shapes + flags, document.get("imagePath")

    return source.one_per_file(source.files(".json"), read_file)
