"""The loops that one would write with torchvision. Their speed needs no real weights."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch.utils.data import DataLoader, Dataset
from torchvision import models, transforms


class Photos(Dataset[tuple[torch.Tensor, torch.Tensor]]):
    def __init__(self, paths: list[Path], targets: np.ndarray, size: int = 224) -> None:
        self.paths, self.targets = paths, torch.from_numpy(targets).float()
        steps = [transforms.Resize((size, size)), transforms.ToTensor()]
        self.transform = transforms.Compose([*steps, transforms.Normalize(0.45, 0.225)])

    def __len__(self) -> int:
        return len(self.paths)

    def __getitem__(self, row: int) -> tuple[torch.Tensor, torch.Tensor]:
        return self.transform(Image.open(self.paths[row]).convert("RGB")), self.targets[row]


def plain_embedding(
    backbones: Sequence[Callable[[torch.Tensor], object]],
    paths: list[Path],
    device: str = "cpu",
    workers: int = 2,
) -> None:
    batch = 16 if device == "cpu" else 64
    with torch.inference_mode():
        for images, _ in DataLoader(
            Photos(paths, np.zeros(len(paths))), batch, num_workers=workers
        ):
            for backbone in backbones:
                if isinstance(vectors := backbone(images.to(device)), torch.Tensor):
                    vectors.cpu()  # waits for the card


def plain_rate(
    paths: list[Path], targets: np.ndarray, device: str, epochs: int, last_block_only: bool
) -> float:
    """Training images a second."""
    model = models.densenet201(num_classes=targets.shape[1]).to(device)
    if last_block_only:
        model.features[:-2].requires_grad_(False).eval()
    optimizer = torch.optim.AdamW([p for p in model.parameters() if p.requires_grad], lr=1e-4)
    loader = DataLoader(Photos(paths, targets), batch_size=32, shuffle=True, num_workers=2)
    start = time.perf_counter()
    for _ in range(epochs):
        for images, truth in loader:
            optimizer.zero_grad()
            logits = model(images.to(device))
            loss = torch.nn.functional.binary_cross_entropy_with_logits(logits, truth.to(device))
            loss.backward()
            optimizer.step()
        loss.item()  # waits for the card
    return epochs * len(paths) / (time.perf_counter() - start)
