"""The record of an encoder: an ONNX graph from pixels to a vector, and where it came from."""

import shutil
from pathlib import Path
from typing import Literal

from pydantic import Field

from tagsmith.core.settings import Settings

Precision = Literal["int8", "float32"]


class Encoder(Settings):
    key: str = Field(pattern=r"^[\w-]+$")
    """Names the embeddings in the cache. It covers the weights, preprocessing and precision."""
    graph: Path
    output: str = "features"
    size: int
    """Images are stretched to this many pixels a side, and go in as RGB bytes."""
    views: list[int]
    """The widths of the summaries of an image that the vector holds end to end."""
    precision: Precision = "float32"
    backbone: str
    revision: str
    licence: str
    parameters: int
    guide: str | None = None
    """The backbone whose text tower speaks for this one."""
    bridge: Path | None = None
    """A matrix from the space of that tower to that of the first view."""

    @property
    def files(self) -> list[Path]:
        return [self.graph, self.bridge] if self.bridge else [self.graph]

    @property
    def width(self) -> int:
        return sum(self.views)

    def run_on(self, device: str) -> Encoder:
        """In floats, a GPU runs the torch network, so its vectors have a cache of their own."""
        runs_the_graph = device == "cpu" or self.precision == "int8"
        return self if runs_the_graph else self.model_copy(update={"key": f"{self.key}-{device}"})

    def as_features(self, width: int) -> Encoder:
        """A fine-tuned graph's other output: the layer below its scores."""
        changes = {"key": f"{self.key}-features", "output": "features", "views": [width]}
        return self.model_copy(update=changes)

    def copied_to(self, folder: Path) -> Encoder:
        """Copy its files into `folder`, and return a record that names them from there."""
        names = {"graph": Path(f"encoder-{self.key}.onnx")}
        if self.bridge:
            names["bridge"] = Path(f"encoder-{self.key}.bridge.safetensors")
        for field, name in names.items():
            shutil.copyfile(getattr(self, field), folder / name)
        return self.model_copy(update=names)

    def found_in(self, folder: Path) -> Encoder:
        bridge = self.bridge and folder / self.bridge.name
        return self.model_copy(update={"graph": folder / self.graph.name, "bridge": bridge})
