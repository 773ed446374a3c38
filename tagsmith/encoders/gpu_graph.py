"""Running an encoder's 8-bit graph on a GPU, with torch.

ONNX Runtime has no such arithmetic for a card, and the backbone's own weights, in floats, would
move probabilities by up to 0.3. This rounds as the CPU does, so one bundle serves both.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor

from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.parallel import batches
from tagsmith.encoders.accelerated import float_precision
from tagsmith.encoders.operators import OPERATORS

VALUES_A_BATCH = 10_000_000
"""Of one layer's output, which makes a batch of 66 for SigLIP base."""


class GpuGraph:
    def __init__(self, encoder: Encoder, device: str) -> None:
        graph = onnx.load(encoder.graph).graph
        if unknown := {node.op_type for node in graph.node} - OPERATORS.keys():
            raise TagsmithError(f"{encoder.backbone}'s graph has {listing(sorted(unknown))}")
        self._nodes, self._output = list(graph.node), encoder.output
        self._constants = {part.name: _constant(part, device) for part in graph.initializer}
        count = max(VALUES_A_BATCH // ((encoder.size // 16) ** 2 * encoder.views[0]), 1)
        shape = count, encoder.size, encoder.size, 3
        self._pixels = torch.zeros(shape, dtype=torch.uint8, device=device)
        self._turn = threading.Lock()
        self._run = _recorded(self._of_batch) if device == "cuda" else self._of_batch

    def __call__(self, images: Sequence[np.ndarray]) -> np.ndarray:
        results = []
        with self._turn:
            for batch in batches(images, len(self._pixels)):
                self._pixels[: len(batch)] = torch.from_numpy(np.stack(batch))
                results.append(self._run()[: len(batch)].clone())
            return torch.cat(results).cpu().numpy()

    def _of_batch(self) -> Tensor:
        """The graph takes one image, since 8-bit layers take their range from all that they see."""
        with torch.no_grad(), float_precision("tf32"):
            return torch.vmap(self._of_image)(self._pixels)

    def _of_image(self, pixels: Tensor) -> Tensor:
        values = self._constants | {"pixels": pixels[None]}
        last_use = {name: number for number, node in enumerate(self._nodes) for name in node.input}
        for number, node in enumerate(self._nodes):
            options = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
            result = OPERATORS[node.op_type](*(values[name] for name in node.input), **options)
            values.update(zip(node.output, result if node.output[1:] else [result], strict=True))
            for name in {name for name in node.input if last_use[name] == number}:
                del values[name]
        return values[self._output][0]


def _constant(part: onnx.TensorProto, device: str) -> Any:
    array = onnx.numpy_helper.to_array(part)
    is_shape = array.dtype == np.int64
    return array.tolist() if is_shape else torch.tensor(array, device=device).float()


def _recorded(run: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """As one CUDA graph. A thousand calls from Python would each wait for the decoding threads."""
    run()  # the libraries set themselves up, which can't be recorded
    with torch.cuda.graph(recording := torch.cuda.CUDAGraph(), capture_error_mode="thread_local"):
        result = run()

    def replay() -> Tensor:
        recording.replay()
        return result

    return replay
