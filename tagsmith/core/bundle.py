"""The bundle: a finished model as one folder. docs/bundles.md describes the format."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import ValidationError, model_validator
from safetensors.numpy import load_file

from tagsmith.core.arrays import save_arrays
from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import read_json, write_json
from tagsmith.core.hashing import file_hash
from tagsmith.core.settings import Settings
from tagsmith.core.targets import RecallLevel, Target

FORMAT = 3
RECORD, HEAD = "bundle.json", "head.safetensors"
NEVER = 2.0


class Thresholds(Settings):
    best_f1: list[float]
    """One for each label."""
    precision: dict[str, float] = {}
    """From a precision over all tags given, such as "0.90", to the threshold that reaches it."""
    recall: dict[str, RecallLevel] = {}
    """From a recall that each word should reach, such as "0.90", to their thresholds."""


class Estimate(Settings):
    value: float
    low: float
    high: float
    """The ends of a 95% interval."""


class WordRecord(Settings):
    """What is known of how well one word is given. A figure is None if too few answers tell."""

    yes: int
    no: int
    precision: Estimate | None = None
    recall: Estimate | None = None
    withheld: str | None = None
    """Why the word is never given as a tag."""
    threshold: float = NEVER
    """At which the figures hold. It is that of the best F1, unless the word has a target."""
    target: Target | None = None
    shortfall: str | None = None
    """Why the target is not met, or can't be measured."""


class ShortcutRecord(Settings):
    share: float
    """Of held-out photos, those that the last encoder scored alone."""
    map_cost: float
    f1_cost: float


class Bundle(Settings):
    format: int = FORMAT
    method: str
    vocabulary: list[str]
    places: dict[str, list[str]] = {}
    """The levels of the words that have a place in the user's keyword tree, from its root."""
    synonyms: dict[str, str | None] = {}
    """The project's, by which `evaluate` reads labels."""
    encoders: list[Encoder]
    steps: list[str]
    """What turns the encoders' vectors into probabilities. The arrays are in `HEAD`."""
    shortcut: ShortcutRecord | None = None
    """Its arrays follow those of the steps."""
    thresholds: Thresholds
    parameters: int
    measured: bool = True
    words: dict[str, WordRecord] = {}
    unusable: str | None = None
    """Why a user's estimator, which was scored, can't tag from a bundle."""
    metrics: dict[str, dict[str, int | float]] = {}
    data_hash: str | None = None
    trained_on: str | None = None
    """The labelled photos that it learned from: see `core.trained_on`."""
    settings: dict[str, Any] = {}
    details: dict[str, Any] = {}
    files: dict[str, str] = {}
    """The hash of each of the other files."""

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        if len(self.thresholds.best_f1) != len(self.vocabulary):
            raise ValueError("the thresholds don't match the vocabulary")
        if len({encoder.size for encoder in self.encoders}) != 1:
            raise ValueError("the encoders don't share one image size")
        return self

    @property
    def size(self) -> int:
        return self.encoders[0].size

    @property
    def megabytes(self) -> float:
        folder = self.encoders[0].graph.parent
        return round(sum((folder / name).stat().st_size for name in self.files) / 1e6, 1)

    @property
    def withheld(self) -> dict[str, str]:
        return {word: record.withheld for word, record in self.words.items() if record.withheld}

    def tag_thresholds(self, thresholds: float | list[float] | None = None) -> np.ndarray:
        """One for each word, by default its own. None reaches a withheld word's."""
        if thresholds is None:
            own = {word: record.threshold for word, record in self.words.items() if record.target}
            thresholds = list(map(own.get, self.vocabulary, self.thresholds.best_f1, strict=True))
        return np.where(np.isin(self.vocabulary, list(self.withheld)), NEVER, thresholds)

    def save(self, folder: Path, arrays: Sequence[dict[str, np.ndarray]]) -> None:
        """`arrays` holds each step's."""
        folder.mkdir(parents=True, exist_ok=True)
        encoders = [encoder.copied_to(folder) for encoder in self.encoders]
        flat = {
            f"{number}.{name}": array
            for number, step in enumerate(arrays)
            for name, array in step.items()
        }
        save_arrays(flat, folder / HEAD)
        names = [HEAD, *(file.name for encoder in encoders for file in encoder.files)]
        files = {name: file_hash(folder / name) for name in names}
        record = self.model_copy(update={"format": FORMAT, "encoders": encoders, "files": files})
        write_json(folder / RECORD, record.model_dump(mode="json"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the record alone. `load_arrays` reads the rest."""
        if not (folder / RECORD).is_file():
            raise TagsmithError(
                f"{folder} is not a bundle: it has no {RECORD}. `dvc repro` or `dvc pull` "
                "makes one at models/<dataset>/best"
            )
        try:
            fields = read_json(folder / RECORD)
            if fields["format"] > FORMAT:
                raise TagsmithError(
                    f"{folder} has format {fields['format']}, but this tagsmith reads up to "
                    f"{FORMAT}; upgrade tagsmith"
                )
            bundle = cls.model_validate(fields)
        except (ValueError, ValidationError, KeyError, TypeError) as error:
            raise damaged(folder, f"{RECORD} is not valid") from error
        return bundle.model_copy(update={"encoders": [e.found_in(folder) for e in bundle.encoders]})

    def load_arrays(self, folder: Path) -> list[dict[str, np.ndarray]]:
        """Check every file against its hash, and return each step's arrays."""
        for path in (folder / HEAD, *(file for encoder in self.encoders for file in encoder.files)):
            if not path.is_file():
                raise damaged(folder, f"{path.name} is missing")
            if file_hash(path) != self.files.get(path.name):
                raise damaged(folder, f"{path.name} does not match its checksum")
        flat = load_file(folder / HEAD)
        return [
            {
                key.split(".")[1]: array
                for key, array in flat.items()
                if key.startswith(f"{number}.")
            }
            for number in range(len(self.steps) + bool(self.shortcut))
        ]


def damaged(folder: Path, reason: str) -> TagsmithError:
    return TagsmithError(f"the bundle {folder} is damaged: {reason}; copy or `dvc pull` it again")
