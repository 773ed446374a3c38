"""CM-supplement's activations."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class Elu(nn.Module):
    def forward(self, z: Tensor) -> Tensor:
        return _CoarseElu.apply(z) if z.dtype == torch.bfloat16 else functional.elu(z)


class Supplement(Elu):
    def forward(self, z: Tensor) -> Tensor:
        return super().forward(torch.cat([z, -z], dim=1))  # eq. 3


class _CoarseElu(torch.autograd.Function):
    """On a CPU, torch's ELU spends a third of a training step in expm1. 16 bits need only exp."""

    @staticmethod
    def forward(context: Any, z: Tensor) -> Tensor:
        slope = z.clamp(max=0).float().exp_()
        context.save_for_backward(slope.to(z.dtype))
        return torch.maximum(z, slope.sub_(1).to(z.dtype))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        [slope] = context.saved_tensors
        return slope * gradient
