"""What a network trains on: images decoded once, or the frozen layers' output for them."""

import math
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from tagsmith.cache.folder import cache_folder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import threaded
from tagsmith.core.progress import progress
from tagsmith.encoders.accelerated import memory_format
from tagsmith.photos.identity import ListedPhoto


@dataclass(frozen=True)
class Examples:
    inputs: Tensor
    """Images x views x the network's input. View 0 is the image as it is; 1 is its mirror."""

    def on(self, device: str) -> Examples:
        """Move everything to the card if it fits with room to spare, so that it never waits."""
        fits = device == "cuda" and self.inputs.nbytes < torch.cuda.mem_get_info()[0] / 3
        return Examples(self.inputs.to(device)) if fits else self

    @property
    def device(self) -> torch.device:
        return self.inputs.device

    def batch(self, rows: Tensor, device: str, augment: bool = False) -> Tensor:
        views = self.inputs.shape[1]
        chosen = rows * views + torch.randint_like(rows, views if augment else 1)
        batch = self.inputs.flatten(0, 1).index_select(0, chosen).to(device)
        if batch.dtype == torch.uint8:
            return random_view(batch) if augment else batch
        return batch.contiguous(memory_format=memory_format(device)) if batch.ndim == 4 else batch


def scratch_array(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """An array that the system can page out, in a file that vanishes with the process."""
    needed = math.prod(shape) * np.dtype(dtype).itemsize
    if needed > shutil.disk_usage(cache_folder()).free:  # filling it would end in a bus error
        raise TagsmithError(f"training needs {needed / 1e9:.1f} GB free in {cache_folder()}")
    with tempfile.TemporaryFile(dir=cache_folder()) as file:
        return np.memmap(file, dtype, "w+", shape=shape)


def decoded(photos: Sequence[ListedPhoto], size: int) -> Examples:
    pixels = scratch_array((len(photos), 1, size, size, 3), np.uint8)
    images = threaded(lambda photo: photo.pixels(size), photos)
    for row, image in enumerate(progress(images, "decoding", len(photos))):
        pixels[row, 0] = image
    return Examples(torch.from_numpy(pixels))


def random_view(pixels: Tensor) -> Tensor:
    """Shift each image by up to an eighth, reflecting at the edges, and mirror half of them."""
    count, size, last = len(pixels), pixels.shape[1], pixels.shape[1] - 1
    with pixels.device:
        shifted = torch.arange(size) + torch.randint(-size // 8, size // 8 + 1, (2, count, 1))
        ys, xs = last - (last - shifted.abs()).abs()
        xs = torch.where(torch.rand(count, 1) < 0.5, last - xs, xs)
        ys = ys + size * torch.arange(count)[:, None]
    sources = ys[:, :, None] * size + xs[:, None, :]
    return pixels.reshape(-1, 3).index_select(0, sources.flatten()).view_as(pixels)
