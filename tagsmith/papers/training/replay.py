"""Replaying a training step as a CUDA graph.

A step of DenseNet201 is thousands of short kernels. Python takes longer to launch them than the
card takes to run them, and a graph launches them all at once.
"""

from collections.abc import Callable

import torch
from torch import Tensor

EAGER_CALLS = 2
"""cuDNN and cuBLAS set themselves up in the first calls, which a graph can't record."""


class Replayed:
    """Stands for `step`, which must always get the same shapes and never wait for the card.

    Whatever `step` makes, gradients included, is overwritten by the next call.
    """

    def __init__(self, step: Callable[..., Tensor]) -> None:
        self.step, self.calls = step, 0
        self.graph, self.stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def __call__(self, *inputs: Tensor) -> Tensor:
        self.calls += 1
        if self.calls <= EAGER_CALLS:
            return self._eagerly(inputs)
        if self.calls == EAGER_CALLS + 1:
            self.inputs = [tensor.clone() for tensor in inputs]
            with torch.cuda.graph(self.graph, stream=self.stream):
                self.output = self.step(*self.inputs)
        for recorded, tensor in zip(self.inputs, inputs, strict=True):
            recorded.copy_(tensor)
        self.graph.replay()
        return self.output

    def _eagerly(self, inputs: tuple[Tensor, ...]) -> Tensor:
        """On the stream that will be recorded, since the libraries set up each stream apart."""
        torch.cuda.synchronize()
        with torch.cuda.stream(self.stream):
            output = self.step(*inputs)
        torch.cuda.synchronize()
        return output
