"""Features: a row per image, with the encoders that made them."""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np
from safetensors.numpy import load_file

from tagsmith.core.arrays import save_arrays
from tagsmith.core.encoder import Encoder
from tagsmith.core.files import read_json, write_json

RECORD, MATRIX = "features.json", "features.safetensors"


@dataclass(frozen=True)
class Features:
    matrix: np.ndarray
    hashes: list[str]
    """The rendition of each row's photo, under which its vector is cached."""
    encoders: list[Encoder]
    device: str = "cpu"
    """Whose arithmetic made the vectors; see `Encoder.run_on`."""

    def by_encoder(self) -> list[tuple[Encoder, np.ndarray]]:
        ends = list(accumulate(encoder.width for encoder in self.encoders))
        return list(zip(self.encoders, np.split(self.matrix, ends[:-1], axis=1), strict=True))

    @property
    def views(self) -> list[list[int]]:
        return [encoder.views for encoder in self.encoders]

    def summaries(self) -> np.ndarray:
        """The first backbone's own vectors, scaled to length 1."""
        first = self.matrix[:, : self.views[0][0]]
        return np.asarray(first / np.sqrt(np.vecdot(first, first) + 1e-12)[:, None])

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        encoders = [encoder.copied_to(folder).model_dump(mode="json") for encoder in self.encoders]
        save_arrays({"matrix": self.matrix}, folder / MATRIX)
        write_json(
            folder / RECORD, {"encoders": encoders, "device": self.device, "hashes": self.hashes}
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        record = read_json(folder / RECORD)
        encoders = [Encoder(**fields).found_in(folder) for fields in record["encoders"]]
        return cls(
            load_file(folder / MATRIX)["matrix"], record["hashes"], encoders, record["device"]
        )
