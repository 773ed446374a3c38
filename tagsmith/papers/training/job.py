"""What goes into training a network, and what comes out."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from torch import Tensor, nn

from tagsmith.core.encoder import Encoder
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN
from tagsmith.learning.crossfit import folds
from tagsmith.papers.training.loop import History
from tagsmith.photos.identity import ListedPhoto, listed_photos

STOPPING_FOLDS = 8


@dataclass(frozen=True)
class Job:
    photos: list[ListedPhoto]
    targets: np.ndarray
    """Unknown outside the training split, whose labels are all that a network sees."""
    train: np.ndarray
    stopping: np.ndarray
    """Training photos that are set aside to choose the epoch.

    The validation photos can't do that: they would flatter networks against the other methods.
    """
    device: str
    folder: Path
    """Where the checkpoint and the finished graph go."""

    @classmethod
    def of(cls, manifest: Manifest, root: Path, device: str, folder: Path) -> Self:
        in_training = manifest.rows_in("train")
        targets = np.where(in_training[:, None], manifest.assumed_targets(), np.int8(UNKNOWN))
        rows = np.flatnonzero(in_training)
        train, stopping = next(folds(manifest.groups[rows], STOPPING_FOLDS))
        photos = listed_photos(manifest.paths(root), manifest.renditions)
        return cls(photos, targets, rows[train], rows[stopping], device, folder)

    @property
    def rows(self) -> np.ndarray:
        return np.arange(len(self.photos))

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
