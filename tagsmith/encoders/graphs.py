"""Writing a network as an ONNX graph that takes one image."""

import logging
import warnings
from pathlib import Path

import torch
from torch import nn

from tagsmith.core.files import atomic

OPSET = 20


def export_graph(
    network: nn.Module, example: torch.Tensor, path: Path, outputs: tuple[str, ...] = ("features",)
) -> None:
    with atomic(path) as temporary, warnings.catch_warnings(action="ignore"):
        # The tracing exporter takes 5 s for DenseNet201, where the newer one takes 25.
        torch.onnx.export(
            network.cpu().eval(),
            (example,),
            temporary,
            input_names=["pixels"],
            output_names=outputs,
            opset_version=OPSET,
            dynamo=False,
        )


def blank_image(size: int) -> torch.Tensor:
    return torch.zeros(1, size, size, 3, dtype=torch.uint8)


def quantise(path: Path) -> None:
    """Turn a graph's matrix products to 8 bits, in place."""
    import onnx
    from onnxruntime.quantization import quantize_dynamic

    logging.disable(logging.WARNING)  # advice about preprocessing that doesn't apply here
    try:
        with atomic(path) as temporary:
            # Weights keep to 7 bits: with 8, sums overflow on processors without VNNI, and a
            # model would give different tags on different machines.
            quantize_dynamic(
                onnx.load(path),
                temporary,
                op_types_to_quantize=["MatMul"],
                per_channel=True,
                reduce_range=True,
            )
    finally:
        logging.disable(logging.NOTSET)
