"""A project: photos, labels and answers in, a tagger out."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from tagsmith.core.errors import TagsmithError
from tagsmith.core.manifest import Manifest
from tagsmith.core.words import split_words
from tagsmith.datasets.preparation import build_manifest, require_words
from tagsmith.fusion.completion import SUGGESTED_FROM, completions
from tagsmith.labels.annotations import Unlisted
from tagsmith.labels.in_memory import as_files, paths_in
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.selection import Folders, Selection
from tagsmith.learning.cells import Cells
from tagsmith.project.answering import Answers, checked_word, save_answers
from tagsmith.project.creation import OwnImages, create_project
from tagsmith.project.downloading import download
from tagsmith.project.extracting import features_of
from tagsmith.project.publishing import Result
from tagsmith.project.reading import read_collection
from tagsmith.project.teaching import Teaching
from tagsmith.project.template import current_pipeline
from tagsmith.project.training import train_method
from tagsmith.project.workspace import Workspace
from tagsmith.tagging.tagger import Tagger

PathLike = str | os.PathLike[str]


class Project:
    """Nothing here depends on the working folder, or starts DVC or MLflow."""

    def __init__(self, folder: Path, dataset: str | None = None) -> None:
        self.folder, self._dataset = folder, dataset
        self._teaching: Teaching | None = None

    @classmethod
    def create(
        cls,
        folder: PathLike,
        images: Folders,
        labels: Any = None,
        words: str | Iterable[str] = (),
        unlisted: Unlisted | None = None,
        preset: str = "best",
        exclude: str | Iterable[str] = (),
    ) -> Self:
        """Make a project in a new or empty folder, as `tagsmith init` does.

        `images` is a folder or several, and `exclude` has patterns to leave out of them.
        `labels` is a label file or folder, or several; a DataFrame laid out as a table of labels
        would be; or a dict from photos' paths to their words. Without it, they are sought in
        `images`.
        """
        if unlisted not in (None, "no", "unknown"):
            raise TagsmithError(f"unlisted is {unlisted!r}; choose 'no' or 'unknown'")
        photos = Selection.of(images, exclude)
        with as_files(labels, *photos.folders.values()) as files:
            own = OwnImages(
                photos,
                files,
                LabelOptions(unlisted=unlisted),
                split_words(words) if isinstance(words, str) else list(words),
                preset,
                copy_labels=paths_in(labels) is None,
            )
            create_project(Path(folder).expanduser(), own)
        return cls.open(folder)

    @classmethod
    def open(cls, folder: PathLike, dataset: str | None = None) -> Self:
        """`dataset` is by default the first in `run.datasets`."""
        project = cls(Path(folder).expanduser().absolute(), dataset)
        Workspace.open(project.folder, dataset)
        current_pipeline(project.folder)
        return project

    def manifest(self) -> Manifest:
        """The photos and all that is known of them, as the files are now."""
        return self._read(self.workspace())

    def _read(self, space: Workspace) -> Manifest:
        self._teaching = None
        return build_manifest(read_collection(space), space.settings, space.ledger)

    def questions(self, word: str, count: int = 24) -> list[Path]:
        """The photos most worth asking about, of a word that may be new.

        Photos that were added, or given keywords, count from the next `train`.
        """
        if count < 1:
            raise TagsmithError(f"count is {count}, but must be at least 1")
        word = checked_word(word)
        if not (self._teaching and self._teaching.covers(word)):
            space = self.workspace()
            self._teaching = Teaching(space, self._read(space), word)
        return self._teaching.questions(word, count)

    def answer(self, word: str, answers: Answers) -> None:
        """Say whether a word applies to each photo. None takes an answer back."""
        teaching, self._teaching, word = self._teaching, None, checked_word(word)
        if teaching and teaching.covers(word):
            if teaching.learn(word, save_answers(teaching.space, word, answers)):
                self._teaching = teaching
        else:
            save_answers(self.workspace(), word, answers)

    def train(self) -> Tagger:
        """The model that `dvc repro` trains in its `train_fusion` stage."""
        space = self.workspace()
        return Tagger(self._trained(space).model(space.tagging_device))

    def completions(self) -> dict[Path, dict[str, float]]:
        """The words that photos' keywords seem to leave out, each with its probability."""
        space = self.workspace()
        trained, root = self._trained(space).trained, space.images.resolve()
        photos = trained.images
        p = completions(trained.scores, Cells.of_photos(photos))
        p[:, list(trained.withheld)] = 0
        return {
            path: {photos.vocabulary[k]: round(float(row[k]), 3) for k in np.argsort(-row)[:count]}
            for path, row in zip(photos.paths(root), p, strict=True)
            if (count := np.sum(row > SUGGESTED_FROM))
        }

    def _trained(self, space: Workspace) -> Result:
        manifest = self._read(space)
        require_words(manifest)
        name = space.preset
        return train_method(space, "fusion", name, manifest, features_of(space, manifest, name))

    def workspace(self) -> Workspace:
        """Read again each time, so that edits to params.yaml count at once."""
        space = Workspace.open(self.folder, self._dataset)
        space.require_images()
        if not space.images.exists():
            download(space, self.folder)
        return space
