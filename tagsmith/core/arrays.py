"""Arrays on disk, as safetensors."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import save_file


def save_arrays(arrays: Mapping[str, np.ndarray], path: Path) -> None:
    try:
        save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, path)
    except SafetensorError as error:
        raise OSError(f"can't write {path}: {error}") from error
    path.chmod(0o644)  # safetensors would leave it to its owner alone
