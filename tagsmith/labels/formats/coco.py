"""COCO JSON: an image's tags are the categories of its objects."""

from pathlib import Path

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.annotations import Entry, Problem, Unlisted
from tagsmith.labels.source import LabelSource

UNLISTED: Unlisted = "no"

MARKS = ('"images"', '"categories"')
CAPTION_MARKS = ('"images"', '"image_id"', '"caption"')


def _files(source: LabelSource) -> list[Path]:
    """Captions and people's keypoints come in files of the same shape, for the same images."""
    files = [path for path in source.files(".json") if source.holds(path, *MARKS)]
    files = [path for path in files if not _has_only_captions(source, path)]
    objects = [path for path in files if not path.name.startswith("person_keypoints")] or files
    if not objects and source.containing(".json", *CAPTION_MARKS):
        raise TagsmithError(
            f"{source.path} holds COCO's captions, which are sentences and not tags; "
            "give --labels the file of instances"
        )
    return objects


def _has_only_captions(source: LabelSource, path: Path) -> bool:
    return source.holds(path, *CAPTION_MARKS) and not source.holds(path, '"category_id"')


def recognises(source: LabelSource) -> bool:
    return source.containing(".json", *MARKS) or source.containing(".json", *CAPTION_MARKS)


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
    if "annotations" not in document:  # it only lists images, as for a test server
        return []
    for item in document["annotations"]:
        if "caption" in item and "category_id" not in item:
            continue
        image, category = str(item["image_id"]), str(item["category_id"])
        if categories.get(category) in (None, ""):
            raise TagsmithError(f"{path} uses category {category}, but gives it no name")
        if image in entries:
            entries[image].labels.append(str(categories[category]))
        else:
            detail = f"{name} has an object in it, but does not list it"
            source.problems.append(Problem("missing", f"image {image}", detail))
    return list(entries.values())
