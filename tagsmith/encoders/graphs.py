"""Writing a network as an ONNX graph that takes one image."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from torch import nn

from tagsmith.core.files import atomic

OPSET = 20


def export_graph(
    network: nn.Module, example: torch.Tensor, path: Path, outputs: tuple[str, ...] = ("features",)
) -> None:
    with _quietly():
        program = torch.onnx.export(
            network.cpu().eval(),
            (example,),
            input_names=["pixels"],
            output_names=outputs,
            opset_version=OPSET,
            verbose=False,
        )
    assert program
    model = program.model_proto
    # The exporter notes its source lines, with this machine's paths, in what gets passed around.
    for part in (model.graph, *model.graph.node, *model.graph.value_info, *model.graph.initializer):
        del part.metadata_props[:]
    with atomic(path) as temporary:
        temporary.write_bytes(model.SerializeToString())


def blank_image(size: int) -> torch.Tensor:
    return torch.zeros(1, size, size, 3, dtype=torch.uint8)


def quantise(path: Path) -> None:
    """Turn a graph's matrix products to 8 bits, in place."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    with _quietly(), atomic(path) as temporary:
        # Weights keep to 7 bits: with 8, sums overflow on processors without VNNI, and a
        # model would give different tags on different machines.
        quantize_dynamic(
            onnx.load(path),
            temporary,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
        )


@contextmanager
def _quietly() -> Iterator[None]:
    """Both tools give advice that is not for our users."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
