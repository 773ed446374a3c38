"""Choosing where networks run."""

import shutil
import sys
from functools import cache
from importlib.util import find_spec
from typing import Literal

from tagsmith.core.errors import TagsmithError

Device = Literal["auto", "cpu", "cuda", "mps"]


@cache
def could_have_cuda() -> bool:
    """Known without the seconds that importing torch takes."""
    return bool(shutil.which("nvidia-smi") and find_spec("torch"))


def choose_device(wanted: Device) -> str:
    if wanted == "cpu" or (wanted == "auto" and sys.platform != "darwin" and not could_have_cuda()):
        return "cpu"
    if not find_spec("torch"):
        raise TagsmithError(f"device: {wanted} needs torch, which the full install has")
    import torch

    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    choices = [*(name for name, found in present.items() if found), "cpu"]
    if wanted != "auto" and wanted not in choices:
        raise TagsmithError(f"device: this machine has no {wanted}; choose {', '.join(choices)}")
    return choices[0] if wanted == "auto" else wanted


def arithmetic_of(device: str) -> str:
    """Names a device's vectors in the cache. Those under plain `cuda` were rounded to TF32."""
    return "cuda-ieee" if device == "cuda" else device
