"""The manifest: which images a data set has, their labels and their splits."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from tagsmith.core.files import atomic, digest
from tagsmith.core.metrics import UNKNOWN

SPLITS = ("train", "val", "test")


@dataclass(frozen=True)
class Manifest:
    """`images` has a row per image: id, path, hash, group, split, labels and ignored.

    `path` is relative to the data set's folder, `hash` covers the file's content, and images
    that are copies or near-copies of each other share a `group`.
    """

    images: pd.DataFrame
    vocabulary: list[str]

    def __len__(self) -> int:
        return len(self.images)

    @property
    def ids(self) -> list[str]:
        return list(self.images["id"])

    @property
    def hashes(self) -> list[str]:
        return list(self.images["hash"])

    def paths(self, root: Path) -> list[Path]:
        return [root / path for path in self.images["path"]]

    @property
    def groups(self) -> np.ndarray:
        return self.images["group"].to_numpy()

    def label_counts(self) -> np.ndarray:
        """How many training and validation images have each label."""
        return np.asarray((self.only("train", "val").targets() == 1).sum(axis=0))

    def rows_in(self, *splits: str) -> np.ndarray:
        return self.images["split"].isin(splits).to_numpy()

    def only(self, *splits: str) -> Self:
        return type(self)(self.images[self.rows_in(*splits)], self.vocabulary)

    def select(self, ids: list[str]) -> Self:
        return type(self)(self.images.set_index("id").loc[ids].reset_index(), self.vocabulary)

    def targets(self) -> np.ndarray:
        """Images x labels: 1 for true, 0 for false, or `UNKNOWN`."""
        column = {label: index for index, label in enumerate(self.vocabulary)}
        targets = np.zeros((len(self), len(column)), np.int8)
        for value, name in ((UNKNOWN, "ignored"), (1, "labels")):
            for row, labels in enumerate(self.images[name]):
                targets[row, [column[label] for label in labels]] = value
        return targets

    def content_hash(self) -> str:
        rows = self.images[["id", "hash", "split", "labels", "ignored"]]
        return digest(self.vocabulary, rows.to_json(orient="values"))

    def save(self, path: Path) -> None:
        table = self.images.reset_index(drop=True)
        table.attrs = {"vocabulary": self.vocabulary}
        with atomic(path) as temporary:
            table.to_parquet(temporary)

    @classmethod
    def load(cls, path: Path) -> Self:
        table = pd.read_parquet(path)
        return cls(table, table.attrs.pop("vocabulary"))
