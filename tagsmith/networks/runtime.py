"""Running an encoder's graph on the CPU, without torch."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime

onnxruntime.disable_telemetry_events()


def graph_runner(graph: Path, output: str, threads: int = 1) -> Callable[[np.ndarray], np.ndarray]:
    """A function of one image, which any number of threads may call at once.

    An image to a core is faster than cores sharing a batch, and no image can affect another.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    return lambda pixels: session.run([output], {"pixels": pixels[None]})[0][0]
