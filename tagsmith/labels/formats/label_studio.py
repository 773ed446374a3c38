"""Label Studio's JSON export: the choices, taxonomies and regions' labels that people gave."""

from pathlib import Path
from typing import Any

from tagsmith.core.errors import TagsmithError
from tagsmith.labels.annotations import Entry, Unlisted
from tagsmith.labels.links import image_name
from tagsmith.labels.source import LabelSource
from tagsmith.labels.tables.literals import studio_words
from tagsmith.photos.kinds import is_image

UNLISTED: Unlisted = "no"

MARKS = ('"data"', '"annotations"', '"result"')


def _files(source: LabelSource) -> list[Path]:
    return [path for path in source.files(".json") if source.holds(path, *MARKS)]


def recognises(source: LabelSource) -> bool:
    return source.containing(".json", *MARKS)


def read(source: LabelSource) -> list[Entry]:
    entries: list[Entry] = []
    for path in _files(source):
        try:
            document = source.json(path)
            tasks = enumerate(document if isinstance(document, list) else [document], start=1)
            read = (_entry(source, task, f"{source.name(path)} task {n}") for n, task in tasks)
            entries += filter(None, read)
        except (KeyError, TypeError, AttributeError) as error:
            raise TagsmithError(f"{path} is not a Label Studio export: it lacks {error}") from error
    return entries


def _entry(source: LabelSource, task: dict[str, Any], place: str) -> Entry | None:
    """None for a task that nobody has done. A model's predictions are not labels."""
    done = [work for work in task.get("annotations") or [] if not work.get("was_cancelled")]
    done = [work for work in done if work.get("ground_truth")] or done
    if not done:
        return None
    values = (result.get("value") or {} for work in done for result in work["result"])
    words = [word for value in values for word in studio_words(value) or []]
    names = [image_name(v, source.index) for v in task["data"].values() if isinstance(v, str)]
    images = [name for name in names if is_image(name)] or list(filter(source.index.knows, names))
    if not images:
        raise TagsmithError(f"{place} names no image under `data`")
    return Entry(next(filter(source.index.knows, images), images[0]), words, place=place)
