"""What a network trains on: images decoded once, or the frozen layers' output for them."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tagsmith.core.files import cache_folder
from tagsmith.core.parallel import threaded
from tagsmith.core.progress import progress
from tagsmith.encoders.embedding import listed_pixels


@dataclass(frozen=True)
class Examples:
    inputs: Tensor
    """Images x views x the network's input. View 0 is the image as it is; 1 is its mirror."""

    def on(self, device: str) -> "Examples":
        """Move everything to the card if it fits with room to spare, so that it never waits."""
        fits = device == "cuda" and self.inputs.nbytes < torch.cuda.mem_get_info()[0] / 3
        return Examples(self.inputs.to(device)) if fits else self

    def batch(self, rows: Tensor, device: str, augment: bool = False) -> Tensor:
        views = torch.randint(self.inputs.shape[1] if augment else 1, rows.shape)
        batch = self.inputs[rows, views].to(device)
        if batch.dtype == torch.uint8:
            return random_view(batch) if augment else batch
        return batch.contiguous(memory_format=torch.channels_last) if batch.ndim == 4 else batch


def scratch_array(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """An array that the system can page out, in a file that vanishes with the process."""
    with tempfile.TemporaryFile(dir=cache_folder()) as file:
        return np.memmap(file, dtype, "w+", shape=shape)


def decoded(paths: Sequence[Path], size: int) -> Examples:
    pixels = scratch_array((len(paths), 1, size, size, 3), np.uint8)
    images = threaded(lambda path: listed_pixels(path, size), paths)
    for row, image in enumerate(progress(images, "decoding", len(paths))):
        pixels[row, 0] = image
    return Examples(torch.from_numpy(pixels))


def random_view(pixels: Tensor) -> Tensor:
    """Shift each image by up to an eighth, reflecting at the edges, and mirror half of them."""
    count, size, last = len(pixels), pixels.shape[1], pixels.shape[1] - 1
    shifted = torch.arange(size) + torch.randint(-size // 8, size // 8 + 1, (2, count, 1))
    ys, xs = last - (last - shifted.abs()).abs()
    xs = torch.where(torch.rand(count, 1) < 0.5, last - xs, xs)
    ys, xs = (ys + size * torch.arange(count)[:, None]).to(pixels.device), xs.to(pixels.device)
    sources = ys[:, :, None] * size + xs[:, None, :]
    return pixels.reshape(-1, 3).index_select(0, sources.flatten()).view_as(pixels)
