"""What goes into training a network, and what comes out."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from torch import Tensor, nn

from tagsmith.core.encoder import Encoder
from tagsmith.core.manifest import Manifest
from tagsmith.papers.training.loop import History


@dataclass(frozen=True)
class Job:
    paths: list[Path]
    hashes: list[str]
    targets: np.ndarray
    """Zero for the test images, whose labels training never sees."""
    train: np.ndarray
    val: np.ndarray
    device: str
    folder: Path
    """Where the checkpoint and the finished graph go."""

    @classmethod
    def of(cls, manifest: Manifest, root: Path, device: str, folder: Path) -> Self:
        return cls(
            manifest.paths(root),
            manifest.hashes,
            manifest.targets() * ~manifest.rows_in("test")[:, None],
            np.flatnonzero(manifest.rows_in("train")),
            np.flatnonzero(manifest.rows_in("val")),
            device,
            folder,
        )

    @property
    def rows(self) -> np.ndarray:
        return np.arange(len(self.paths))

    @property
    def checkpoint(self) -> Path:
        return self.folder / "checkpoint.pt"


@dataclass(frozen=True)
class FittedNetwork:
    encoder: Encoder
    """From pixels to `scores`."""
    scores: np.ndarray
    """For every image, the training ones too."""
    history: History
    details: dict[str, object] = field(default_factory=dict)


def scoring(loss: str) -> nn.Module:
    """Logits trained under a softmax mean something only beside each other."""
    return nn.LogSoftmax(dim=1) if loss == "softmax" else nn.Identity()


def start_at_prior(layer: nn.Linear, targets: Tensor) -> None:
    """Begin by predicting each label's frequency, which would otherwise take epochs to learn."""
    layer.bias.data = (((targets == 1).sum(dim=0) + 1) / (len(targets) + 2)).logit()
