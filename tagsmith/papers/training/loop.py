"""The one training loop, for fine-tuned networks and those trained from scratch."""

import io
import math
import time
import zipfile
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.metrics import mean_average_precision
from tagsmith.core.progress import progress, say
from tagsmith.encoders.accelerated import full_precision, memory_format
from tagsmith.papers.training.examples import Examples
from tagsmith.papers.training.losses import LOSSES
from tagsmith.papers.training.replay import Replayed
from tagsmith.papers.training.settings import TrainingSettings

WATCHED_TRAINING_IMAGES = 256
SECONDS_BETWEEN_CHECKPOINTS = 30
"""On a card, writing one takes as long as an epoch."""


@dataclass(frozen=True)
class Learner:
    """A part of a network that gets batches of its own, drawn by `weights` if it has them."""

    module: nn.Module
    weights: Tensor | None = None

    def batches(self, images: int, steps: int) -> Tensor:
        """An epoch's steps x images. A few images come twice, so that every batch is one size."""
        if self.weights is None:
            order = torch.randperm(images)
        else:
            order = torch.multinomial(self.weights, images, replacement=True)
        return torch.cat([order, order[: -images % steps]]).view(steps, -1)


@dataclass
class History:
    curves: list[dict[str, float]] = field(default_factory=list)
    best_epoch: int = 0
    images_per_second: float = 0.0

    def is_over(self, settings: TrainingSettings) -> bool:
        return len(self.curves) >= min(settings.epochs, self.best_epoch + settings.patience)


@dataclass
class Trainer:
    """Learns from the rows `train` of `examples`, and stops by its mAP on the rows `val`."""

    network: nn.Module
    examples: Examples
    targets: np.ndarray
    train: np.ndarray
    val: np.ndarray
    settings: TrainingSettings
    device: str = "cpu"
    learners: Sequence[Learner] = ()
    parameter_groups: Sequence[dict[str, Any]] = ()

    def __post_init__(self) -> None:
        self.network.to(self.device, memory_format=memory_format(self.device))  # type: ignore[call-overload]
        self.examples = self.examples.on(self.device)
        self.learners = self.learners or [Learner(self.network)]
        settings = self.settings
        groups = list(self.parameter_groups) or [{"params": self.network.parameters()}]
        options: Any = {"lr": settings.learning_rate, "weight_decay": settings.weight_decay}
        self.optimizer = (
            torch.optim.AdamW(groups, fused=True, **options)
            if settings.optimizer == "adamw"
            else torch.optim.SGD(groups, momentum=0.9, **options)
        )
        self.rates = [group["lr"] for group in self.optimizer.param_groups]
        self.scaler = torch.amp.GradScaler(enabled=self.device == "cuda")

    def fit(self, checkpoint: Path) -> History:
        """Train, resuming from `checkpoint` if it exists, and keep the best epoch's weights."""
        history, best = self._resume(checkpoint)
        step = Replayed(self._gradients) if self.device == "cuda" else self._gradients
        epochs, saved = self.settings.epochs, -math.inf
        while not history.is_over(self.settings):
            epoch = len(history.curves) + 1
            start = time.perf_counter()
            loss = self._train_epoch(epoch, step)
            history.images_per_second = len(self.train) / (time.perf_counter() - start)
            watched = self.train[:: max(1, len(self.train) // WATCHED_TRAINING_IMAGES)]
            val_map = self._map(self.val)
            # A few validation images often tie, and the longer-trained network is the better bet.
            if all(val_map >= point["val_map"] for point in history.curves):
                history.best_epoch, best = epoch, deepcopy(self.network.state_dict())
            history.curves.append(
                {"epoch": epoch, "loss": loss, "train_map": self._map(watched), "val_map": val_map}
            )
            overdue = time.perf_counter() - saved >= SECONDS_BETWEEN_CHECKPOINTS
            if overdue or history.is_over(self.settings):
                self._save(checkpoint, history, best)
                saved = time.perf_counter()
            left = (time.perf_counter() - start) * (epochs - epoch) / 60
            say(
                f"epoch {epoch}/{epochs}: loss {loss:.3f}, stopping mAP {100 * val_map:.1f}; "
                f"at most {left:.1f} min left"
            )
        self.network.load_state_dict(best)
        return history

    def scores(self, rows: np.ndarray) -> np.ndarray:
        return self.outputs(self.network, rows)

    def outputs(self, module: nn.Module, rows: np.ndarray) -> np.ndarray:
        """In float32, as the bundle's graph will be."""
        with full_precision():
            return self._outputs(module, rows)

    def _outputs(self, module: nn.Module, rows: np.ndarray) -> np.ndarray:
        module.eval()
        batches = torch.from_numpy(rows).to(self.examples.device).split(self.settings.batch_size)
        with torch.no_grad():
            outputs = [module(self.examples.batch(batch, self.device)) for batch in batches]
        return torch.cat(outputs).float().cpu().numpy()

    def _map(self, rows: np.ndarray) -> float:
        with self._mixed_precision():
            scores = self._outputs(self.network, rows)
        return round(mean_average_precision(self.targets[rows], scores), 5)

    def _mixed_precision(self) -> AbstractContextManager[object]:
        half = _quick_half(self.device)
        # A replayed step has to cast the weights again, so the casts can't be cached.
        return torch.autocast(self.device, half, half is not None, cache_enabled=False)

    def _train_epoch(self, epoch: int, gradients: Callable[[Tensor, Tensor], Tensor]) -> float:
        settings, device = self.settings, self.device
        torch.manual_seed(settings.seed * 100_003 + epoch)  # so that a resumed run draws the same
        self.network.train()
        steps = math.ceil(len(self.train) / settings.batch_size)
        drawn = [learner.batches(len(self.train), steps) for learner in self.learners]
        rows = torch.from_numpy(self.train)[torch.cat(drawn, dim=1)]
        # Both move once an epoch: a copy to the card makes the CPU wait for it.
        truth, rows = torch.from_numpy(self.targets)[rows].to(device), rows.to(self.examples.device)
        total = torch.zeros((), device=device)
        for step in progress(range(steps), f"epoch {epoch}", steps):
            self._set_rates((epoch - 1 + step / steps) / settings.epochs)
            inputs = self.examples.batch(rows[step], device, settings.augment)
            total += gradients(inputs, truth[step])
            self.scaler.step(self.optimizer)
            self.scaler.update()
            # So does looking at the loss.
            if (step % 100 == 20 or step == steps - 1) and not total.isfinite():
                raise TagsmithError(
                    f"the loss turned NaN or infinite in epoch {epoch}; "
                    f"lower learning_rate from {settings.learning_rate:g}"
                )
        return round(total.item() / steps / len(self.learners), 5)

    def _gradients(self, inputs: Tensor, truth: Tensor) -> Tensor:
        """Each learner takes its share of the batch. Returns the sum of their losses."""
        self.optimizer.zero_grad()
        shares = inputs.chunk(len(self.learners)), truth.chunk(len(self.learners))
        losses = []
        for learner, images, targets in zip(self.learners, *shares, strict=True):
            with self._mixed_precision():
                logits = learner.module(images)
            losses.append(LOSSES[self.settings.loss](logits.float(), targets))
        loss = torch.stack(losses).sum()
        self.scaler.scale(loss).backward()
        return loss.detach()

    def _set_rates(self, done: float) -> None:
        # At a high rate, Adam's first steps can switch a whole layer's ReLUs off for good.
        warm = min(0.1 + done / 0.05, 1)
        cosine = warm * (1 + math.cos(math.pi * done)) / 2
        factor = {"constant": 1, "warm_up": warm, "cosine": cosine}[self.settings.schedule]
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * factor

    def _save(self, checkpoint: Path, history: History, best: dict[str, Tensor]) -> None:
        state = {name: part.state_dict() for name, part in self._stateful().items()}
        with atomic(checkpoint) as temporary:
            torch.save(state | {"history": vars(history), "best": best}, content := io.BytesIO())
            temporary.write_bytes(content.getbuffer())  # torch would hide a full disk's error

    def _resume(self, checkpoint: Path) -> tuple[History, dict[str, Tensor]]:
        try:
            with zipfile.ZipFile(checkpoint) as archive:
                damaged = archive.testzip()
        except FileNotFoundError, zipfile.BadZipFile:
            damaged = checkpoint.name
        if damaged:
            return History(), {}
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for name, part in self._stateful().items():
            part.load_state_dict(state[name])
        say(f"Resuming after epoch {len(state['history']['curves'])}")
        return History(**state["history"]), state["best"]

    def _stateful(self) -> dict[str, Any]:
        return {"network": self.network, "optimizer": self.optimizer, "scaler": self.scaler}


def _quick_half(device: str) -> torch.dtype | None:
    """The 16-bit type that the device has instructions for."""
    if device == "cpu" and torch.cpu._is_avx512_bf16_supported():
        return torch.bfloat16
    return torch.float16 if device == "cuda" else None
