"""Writing down what a person says of photos."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tagsmith.core.errors import TagsmithError
from tagsmith.core.words import tidy
from tagsmith.labels.answers import Answer, append_answers
from tagsmith.labels.in_memory import path_below
from tagsmith.photos.identity import Photo
from tagsmith.photos.images import UnreadableImageError
from tagsmith.project.workspace import Workspace

Answers = Mapping[str, bool | None] | Mapping[Path, bool | None]


def save_answers(space: Workspace, word: str, answers: Answers) -> list[Answer]:
    """All of them, or none."""
    checked = [_answer(space, word, Path(photo), a) for photo, a in answers.items()]
    return append_answers(space.answers, checked)


def checked_word(word: object) -> str:
    if not isinstance(word, str) or not tidy(word):
        raise TagsmithError(f"{word!r} is not a word")
    return tidy(word)


def _answer(space: Workspace, word: str, photo: Path, applies: object) -> Answer:
    if applies is not None and not (np.isscalar(applies) and applies in (0, 1)):
        raise TagsmithError(f"the answer for {photo} is {applies!r}; give True, False or None")
    path = path_below(space.folders, photo.expanduser())
    if os.path.isabs(path) or ".." in Path(path).parts or not (space.images / path).is_file():
        raise TagsmithError(f"{photo} is not among the photos in {space.images.resolve()}")
    try:
        identity = Photo(space.images / path).identity
    except UnreadableImageError as error:
        raise TagsmithError(f"{photo}: {error}") from error
    return Answer(word, None if applies is None else bool(applies), identity, path)
