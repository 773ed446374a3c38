"""Running an encoder's graph on the CPU, without torch."""

import threading
from pathlib import Path
from typing import Any

import numpy as np


class Graph:
    """A function of one image, which any number of threads may call at once.

    An image to a core is faster than cores sharing a batch, and no image can affect another.
    The graph is loaded when first called, and pickled with its content, for a cluster's workers.
    """

    def __init__(self, model: Path | bytes, output: str) -> None:
        self._model, self._output = model, output
        self._sessions: dict[int, Any] = {}
        self._loading = threading.Lock()

    def __call__(self, pixels: np.ndarray, cores: int = 1) -> np.ndarray:
        with self._loading:
            if cores not in self._sessions:
                self._sessions[cores] = session_of(self._model, cores)
        return self._sessions[cores].run([self._output], {"pixels": pixels[None]})[0][0]

    def __reduce__(self) -> tuple[type["Graph"], tuple[bytes, str]]:
        model = self._model
        return Graph, (model.read_bytes() if isinstance(model, Path) else model, self._output)


def session_of(model: Path | bytes, cores: int = 1) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case it was imported before tagsmith
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores
    options.log_severity_level = 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # between images
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
