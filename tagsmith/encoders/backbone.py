"""What tagsmith needs to know of a pretrained backbone."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from tagsmith.core.errors import TagsmithError
from tagsmith.encoders.weights import AtAddress, OnHub, Weights


@dataclass(frozen=True)
class Backbone:
    name: str
    source: OnHub | AtAddress
    build: Callable[[Weights], Any]
    """Gives a torch module from bytes (photos x `size` x `size` x 3) to vectors of `views`.

    It imports torch itself, so that a run that embeds nothing new doesn't.
    """
    has_fast_path: bool = False
    """Whether the module has `prepare_for_int8`. Such a backbone stays frozen."""

    def weights(self, local_file: Path | None = None) -> Weights:
        """Those in `local_file`, or else the published ones, downloaded on first use."""
        if local_file is None:
            return self.source.fetch(self.name)
        if not local_file.is_file():
            raise TagsmithError(f"the weights file {local_file} does not exist")
        return Weights(self.name, local_file, f"file {local_file.name}", "that of the weights file")

    def load(self, weights: Weights) -> Any:
        try:
            return self.build(weights).eval()
        except (RuntimeError, KeyError, EOFError, SafetensorError, pickle.UnpicklingError) as error:
            reason = " ".join(str(error).split())[:200]
            raise TagsmithError(
                f"can't load {weights.path.name} as {self.name}'s weights: {reason}"
            ) from error
