"""How long training and tagging will take on this machine, before anything is downloaded."""

import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from tagsmith.core.parallel import core_count
from tagsmith.encoders.bridge import GUIDE_PHOTOS
from tagsmith.photos.images import UnreadableImageError, load_pixels

PRESETS = {"fast": (6.5, "1.6 GB"), "best": (27.0, "1.6 GB"), "max": (90.0, "3.5 GB")}
"""The GFLOP of matrix products that take as long as embedding one image, and the download."""
GUIDE_COST = 20.5
FIXED_SECONDS = 70


def estimates(images: Sequence[Path]) -> list[str]:
    decoding, gflops = _seconds_to_decode(images) / core_count(), _gflops()
    lines = []
    for preset, (cost, download) in PRESETS.items():
        each = cost / gflops + decoding
        training = FIXED_SECONDS + len(images) * (each + decoding)
        if preset == "fast":
            training += min(len(images), GUIDE_PHOTOS) * (GUIDE_COST / gflops + decoding)
        lines.append(
            f"{preset}: about {_duration(training)} to train on {len(images):,} images, after a "
            f"download of {download}; then about {_duration(10_000 * each)} to tag 10,000"
        )
    return lines


def _seconds_to_decode(images: Sequence[Path]) -> float:
    sample, start = images[:: len(images) // 8 + 1], time.perf_counter()
    for path in sample:
        with suppress(UnreadableImageError):
            load_pixels(path, 224)
    return (time.perf_counter() - start) / max(len(sample), 1)


def _gflops(side: int = 1500) -> float:
    matrix, seconds = np.ones((side, side), np.float32), []
    for _ in range(4):
        start = time.perf_counter()
        matrix @ matrix
        seconds.append(time.perf_counter() - start)
    return 2 * side**3 / min(seconds) / 1e9


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} h" if seconds > 5400 else f"{max(1, round(seconds / 60))} min"
