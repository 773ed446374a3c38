"""Losses of logits and targets, in which ignored labels count for nothing."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from tagsmith.core.metrics import UNKNOWN


def bce(logits: Tensor, targets: Tensor) -> Tensor:
    true = (targets == 1).float()
    return _mean(
        functional.binary_cross_entropy_with_logits(logits, true, reduction="none"), targets
    )


def softmax(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy against the labels scaled to sum 1 (Deep-CC, eq. 1; the CRF paper, eq. 2)."""
    true = (targets == 1).float()
    log_p = logits.masked_fill(targets == UNKNOWN, -1e4).log_softmax(dim=1)
    return -((true * log_p).sum(dim=1) / true.sum(dim=1).clamp(min=1)).mean()


def asymmetric(logits: Tensor, targets: Tensor, focus: float = 4, margin: float = 0.05) -> Tensor:
    """Ridnik et al. 2021: easy negatives fade out, so that they don't swamp the few positives."""
    wrong = (logits.sigmoid() - margin).clamp(min=0)
    negative = -(wrong**focus) * torch.log1p(-wrong)
    return _mean(torch.where(targets == 1, -functional.logsigmoid(logits), negative), targets)


def squared_error(logits: Tensor, targets: Tensor) -> Tensor:
    """CM-supplement, eq. 4."""
    return _mean((logits.sigmoid() - (targets == 1).float()) ** 2 / 2, targets)


def _mean(cells: Tensor, targets: Tensor) -> Tensor:
    return (cells * (targets != UNKNOWN)).sum(dim=1).mean()


LOSSES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    loss.__name__: loss for loss in (bce, softmax, asymmetric, squared_error)
}
