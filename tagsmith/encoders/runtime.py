"""Running an encoder's graph. On the CPU, that needs no torch."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import threaded
from tagsmith.core.progress import say
from tagsmith.encoders.devices import choose_device, could_have_cuda

GPU_BATCH = 256
WORTH_A_GPU = 64
"""New images at once. For fewer, a CPU is done before torch and the card have started."""
MOST_ERROR = 0.3
"""Of a vector's length. Rounding in another order moves it by about 0.06."""
_OnGpu = Callable[[Sequence[np.ndarray]], np.ndarray]
GraphDevice = Literal["auto", "cpu", "cuda"]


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

    def __reduce__(self) -> tuple[type[Graph], tuple[bytes, str]]:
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


class Runner:
    """Runs an encoder on many images at once: on a GPU, once there are enough to be worth it."""

    def __init__(self, encoder: Encoder, device: GraphDevice) -> None:
        self.encoder, self.graph = encoder, Graph(encoder.graph, encoder.output)
        self._wanted: GraphDevice = device if encoder.precision == "int8" else "cpu"
        self._on_gpu: _OnGpu | None = None

    @property
    def could_use_gpu(self) -> bool:
        return could_have_cuda() if self._wanted == "auto" else self._wanted == "cuda"

    def __call__(self, images: Sequence[np.ndarray]) -> Iterable[np.ndarray]:
        is_worth_it = len(images) >= (WORTH_A_GPU if self._wanted == "auto" else 1)
        if is_worth_it and not self._on_gpu and choose_device(self._wanted) == "cuda":
            self._on_gpu = self._started(images[:3])
        return self._on_gpu(images) if self._on_gpu and images else threaded(self.graph, images)

    def _started(self, images: Sequence[np.ndarray]) -> _OnGpu | None:
        """A card is trusted once it agrees with the CPU, as its vectors go into the same cache."""
        try:
            run = _gpu_graph(self.encoder.model_dump_json())
            expected = np.array(list(map(self.graph, images)))
            if np.linalg.norm(run(images) - expected) < MOST_ERROR * np.linalg.norm(expected):
                return run
            reason = "its results differ from the CPU's"
        except (RuntimeError, TagsmithError) as error:  # such as a card whose memory is taken
            reason = " ".join(str(error).split())[:200]
        say(f"{self.encoder.backbone} runs on the CPU, not the GPU: {reason}")
        self._wanted = "cpu"
        return None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_wanted": "cpu", "_on_gpu": None}  # a cluster's worker has one core


@lru_cache(maxsize=2)
def _gpu_graph(encoder_json: str) -> _OnGpu:
    """Kept, since the review page embeds its photos in many short runs."""
    from tagsmith.encoders.gpu_graph import GpuGraph

    return GpuGraph(Encoder.model_validate_json(encoder_json), "cuda")
