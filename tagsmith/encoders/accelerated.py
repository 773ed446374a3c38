"""Embedding with torch, on CUDA or MPS."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import nn

from tagsmith.core.encoder import Encoder
from tagsmith.core.parallel import batches, threaded
from tagsmith.encoders.embedding import embed, listed_pixels

BATCH = 64


def embed_on_device(
    encoder: Encoder, network: nn.Module, paths: Sequence[Path], hashes: Sequence[str], device: str
) -> np.ndarray:
    return embed(
        encoder.run_on(device), paths, hashes, lambda new: run(network, new, encoder.size, device)
    )


def run(network: nn.Module, paths: list[Path], size: int, device: str) -> Iterator[np.ndarray]:
    """In float32, as the bundle's graph will be, so that its scores are those evaluated."""
    network.to(device, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    decoded = threaded(lambda path: listed_pixels(path, size), paths, ahead=4 * BATCH)
    for batch in batches(decoded, BATCH):
        with torch.inference_mode():
            vectors = network(torch.from_numpy(np.stack(batch)).to(device))
        yield from vectors.cpu().numpy()
