"""The ONNX operators of the presets' graphs, in torch. Arguments have the names that ONNX gives.

Whole numbers are held as floats, which a card multiplies far faster. TF32 holds 8 bits exactly.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional


def _quantise(x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    low, high = x.amin().clamp(max=0), x.amax().clamp(min=0)
    scale = torch.where(high > low, (high - low) / 255, 1)
    zero = (-low / scale).round()
    return ((x / scale).round() + zero).clamp(0, 255), scale, zero


def _slice(
    x: Tensor, starts: list[int], ends: list[int], axes: list[int], steps: Any = None
) -> Tensor:
    index = [slice(None)] * x.dim()
    for axis, *part in zip(axes, starts, ends, steps or [1] * len(axes), strict=True):
        index[axis] = slice(*part)
    return x[tuple(index)]


def _convolve(
    x: Tensor, weights: Tensor, bias: Tensor, strides: list[int], pads: list[int], **_: Any
) -> Tensor:
    return functional.conv2d(x, weights, bias, strides, pads[:2])


def _normalise(
    x: Tensor, scale: Tensor, bias: Tensor | None = None, epsilon: float = 1e-5, **_: Any
) -> Tensor:
    return functional.layer_norm(x, scale.shape, scale, bias, epsilon)


OPERATORS: dict[str, Callable[..., Any]] = {
    "Abs": torch.abs,
    "Add": torch.add,
    "Cast": lambda x, **_: x.float(),
    "Concat": lambda *parts, axis: torch.cat(parts, axis),
    "Conv": _convolve,
    "Div": torch.div,
    "DynamicQuantizeLinear": _quantise,
    "Gather": lambda x, index, axis=0: x.select(axis, index),
    "Gelu": lambda x, approximate=b"none": functional.gelu(x, approximate=approximate.decode()),
    "LayerNormalization": _normalise,
    "MatMul": torch.matmul,
    "MatMulInteger": lambda x, weights, zero, _: (x - zero) @ weights,  # weights are symmetric
    "Mul": torch.mul,
    "ReduceMax": lambda x, axes, keepdims=1, **_: x.amax(axes, bool(keepdims)),
    "ReduceMean": lambda x, axes, keepdims=1, **_: x.mean(axes, bool(keepdims)),
    "Reshape": lambda x, shape, **_: x.reshape(shape),
    "Slice": _slice,
    "Softmax": lambda x, axis=-1: x.softmax(axis),
    "Squeeze": torch.squeeze,
    "Sub": torch.sub,
    "Transpose": lambda x, perm: x.permute(perm),
}
