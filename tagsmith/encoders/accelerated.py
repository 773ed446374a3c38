"""Embedding with a torch network, in floats, on CUDA or MPS."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

import numpy as np
import torch
from torch import nn

from tagsmith.core.parallel import batches, threaded
from tagsmith.photos.identity import ListedPhoto

BATCH = 64


def run(
    network: nn.Module, photos: Sequence[ListedPhoto], size: int, device: str
) -> Iterator[np.ndarray]:
    """In float32, as the bundle's graph will be, so that its scores are those evaluated."""
    network.to(device, memory_format=memory_format(device)).eval()  # type: ignore[call-overload]
    decoded = threaded(lambda photo: photo.pixels(size), photos, ahead=4 * BATCH)
    for batch in batches(decoded, BATCH):
        with torch.inference_mode(), full_precision():
            vectors = network(torch.from_numpy(np.stack(batch)).to(device))
        yield from vectors.cpu().numpy()


def memory_format(device: str) -> torch.memory_format:
    """Channels last is quicker, but on MPS it gives wrong gradients in batch norm and pooling."""
    return torch.contiguous_format if device == "mps" else torch.channels_last


def full_precision() -> AbstractContextManager[None]:
    """By default, CUDA's convolutions round to TF32 on the cards that have it."""
    return float_precision("ieee")


@contextmanager
def float_precision(wanted: str) -> Iterator[None]:
    backends = torch.backends.cudnn.conv, torch.backends.cuda.matmul  # type: ignore[attr-defined]
    before = [backend.fp32_precision for backend in backends]
    try:
        for backend in backends:
            backend.fp32_precision = wanted
        yield
    finally:
        for backend, precision in zip(backends, before, strict=True):
            backend.fp32_precision = precision
