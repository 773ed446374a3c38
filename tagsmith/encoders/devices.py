"""Choosing where networks run."""

import shutil
import sys
from typing import Literal

from tagsmith.core.errors import TagsmithError

Device = Literal["auto", "cpu", "cuda", "mps"]


def choose_device(wanted: Device) -> str:
    could_have_gpu = sys.platform == "darwin" or shutil.which("nvidia-smi")
    if wanted == "cpu" or (wanted == "auto" and not could_have_gpu):
        return "cpu"  # known without the seconds that importing torch takes
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    choices = [*(name for name, found in present.items() if found), "cpu"]
    if wanted != "auto" and wanted not in choices:
        raise TagsmithError(f"device: this machine has no {wanted}; choose {', '.join(choices)}")
    return choices[0] if wanted == "auto" else wanted


def arithmetic_of(device: str) -> str:
    """Names a device's vectors in the cache. Those under plain `cuda` were rounded to TF32."""
    return "cuda-ieee" if device == "cuda" else device
