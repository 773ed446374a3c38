"""What the benchmarks share."""

import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.processes import environment
from tagsmith.core.errors import TagsmithError
from tagsmith.core.features import Features
from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import mean_average_precision, mean_precisions
from tagsmith.core.parallel import core_count
from tagsmith.encoders.devices import choose_device

RESULTS = Path(__file__).with_name("results")
Row = dict[str, str]
"""From a table's headings to its cells."""
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def compared(what: str, tagsmith: str, alternative: str = "", gain: str = "") -> Row:
    """Of a table with the usual headings."""
    return {"what": what, "tagsmith": tagsmith, "alternative": alternative, "gain": gain}


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak of the largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 10 else 0}f} s, {self.megabytes:,.0f} MB"


def has_vnni() -> bool:
    """These instructions double the speed of 8-bit arithmetic."""
    return "_vnni" in _cpu_info()


def _cpu_info() -> str:
    return info.read_text() if (info := Path("/proc/cpuinfo")).exists() else ""


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", _cpu_info())
    vnni = " with VNNI" * has_vnni()
    processor = f"{core_count()} cores of {model[1] if model else platform.processor()}{vnni}"
    if choose_device("auto") != "cuda":
        return processor
    import torch

    return f"{processor} and an {torch.cuda.get_device_name()}"


def timed[Result](work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def command_cost(*command: object, folder: Path | None = None, **variables: object) -> Cost:
    # Started from here, the command would inherit this process's peak memory as its own.
    launch = [sys.executable, "-S", "-c", LAUNCHER, *map(str, command)]
    result = subprocess.run(
        launch, cwd=folder, env=environment(**variables), capture_output=True, text=True
    )
    if result.returncode:
        raise TagsmithError(f"`{' '.join(map(str, command))}` failed: {result.stderr[-2000:]}")
    return Cost(*map(float, result.stdout.split()))


def paired_maps(targets: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> tuple[str, str, str]:
    """Each side's mAP, and the difference with its 95% interval."""
    weights = bootstrap_weights(len(targets))
    gains = (
        mean_precisions(targets, ours, weights)[0] - mean_precisions(targets, theirs, weights)[0]
    )
    a, b = (100 * mean_average_precision(targets, scores) for scores in (ours, theirs))
    low, high = (100 * end for end in interval(gains))
    return f"{a:.1f}", f"{b:.1f}", f"{a - b:+.1f} ({low:+.1f} to {high:+.1f})"


def made_by_results(path: str) -> Path:
    if not Path(path).exists():
        raise TagsmithError(f"this benchmark needs {path}; run `make results` first")
    return Path(path)


def manifest_of(dataset: str) -> Manifest:
    return Manifest.load(made_by_results(f"data/{dataset}/manifest.parquet"))


def features_of(dataset: str, extractor: str) -> Features:
    return Features.load(made_by_results(f"data/{dataset}/features/{extractor}"))


def voc_photos(count: int) -> list[Path]:
    return manifest_of("voc2007").only("test").paths(Path("data/voc2007/raw"))[:count]
