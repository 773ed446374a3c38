"""COCO JSON: an image's tags are the categories of its objects."""

from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.annotations import Entry, Problem, Unlisted
from tagsmith.labels.source import LabelSource

UNLISTED: Unlisted = "no"

MARKS = ('"images"', '"categories"')


def _files(source: LabelSource) -> list[Path]:
    return [path for path in source.files(".json") if all(m in source.text(path) for m in MARKS)]


def recognises(source: LabelSource) -> bool:
    return bool(source.containing(".json", *MARKS))


def read(source: LabelSource) -> list[Entry]:
    entries = []
    for path in _files(source):
        try:
            entries += _read_file(source, path)
        except (KeyError, TypeError, AttributeError) as error:
            raise TagsmithError(
                f"{path} is not a COCO file of objects: it lacks {error}"
            ) from error
    return entries


def _read_file(source: LabelSource, path: Path) -> list[Entry]:
    document, name = source.json(path), source.name(path)
    categories = {str(item["id"]): item["name"] for item in document["categories"]}
    entries: dict[str, Entry] = {}
    for image in document["images"]:
        if (number := str(image["id"])) in entries:
            raise TagsmithError(f"{path} gives two images the id {number}")
        place = f"{name} image {number}"
        file = source.beside(path, image["file_name"])
        entries[number] = Entry(file, [], place=place)
    for item in document["annotations"]:
        image, category = str(item["image_id"]), str(item["category_id"])
        if categories.get(category) in (None, ""):
            raise TagsmithError(f"{path} uses category {category}, but gives it no name")
        if image in entries:
            entries[image].labels.append(str(categories[category]))
        else:
            detail = f"{name} has an object in it, but does not list it"
            source.problems.append(Problem("missing", f"image {image}", detail))
    return list(entries.values())
