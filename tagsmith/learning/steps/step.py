"""The base of all steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tagsmith.core.bundle import Bundle
from tagsmith.core.encoder import Encoder

Array = Any
"""A NumPy array, or ndonnx's stand-in for one."""

ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Step:
    def __call__(self, x: Array) -> Array:
        raise NotImplementedError

    def traced(self, x: Array) -> Array:
        """The same on ndonnx's arrays, which builds an ONNX graph."""
        xp = x.__array_namespace__()
        return type(self)(**{name: xp.asarray(array) for name, array in vars(self).items()})(x)

    @property
    def parameters(self) -> int:
        return sum(array.size for array in vars(self).values())


def bundle_of(encoders: list[Encoder], steps: Sequence[Step], **fields: Any) -> Bundle:
    return Bundle(
        encoders=encoders,
        steps=[type(step).__name__ for step in steps],
        parameters=sum(e.parameters for e in encoders) + sum(step.parameters for step in steps),
        **fields,
    )


def run_steps(steps: Sequence[Step], matrix: np.ndarray) -> np.ndarray:
    """A few rows at a time, which bounds the memory and stays in the processor's cache."""
    results = []
    for start in range(0, max(len(matrix), 1), ROWS_AT_ONCE):
        rows = np.asarray(matrix[start : start + ROWS_AT_ONCE], np.float32)
        for step in steps:
            rows = step(rows)
        results.append(rows)
    return np.concatenate(results)


def sigmoid(x: Array) -> Array:
    xp = x.__array_namespace__()
    return 1 / (1 + xp.exp(-xp.clip(x, -80.0, 80.0)))


def logit(p: Array) -> Array:
    xp = p.__array_namespace__()
    p = xp.clip(p, 1e-30, 1 - 1e-7)
    return xp.log(p) - xp.log(1 - p)


def unit_rows(x: Array) -> Array:
    xp = x.__array_namespace__()
    return x / xp.sqrt(xp.sum(x * x, axis=-1, keepdims=True) + 1e-12)
