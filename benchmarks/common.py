"""What the benchmarks share."""

import os
import platform
import re
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tagsmith.core.errors import TagsmithError
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.core.parallel import core_count

RESULTS = Path(__file__).with_name("results")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Row:
    what: str
    tagsmith: str
    alternative: str = ""
    gain: str = ""


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    return f"{core_count()} cores of {model[1] if model else platform.processor()}"


def timed(work: Callable[[], Result]) -> tuple[float, Result]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def command_cost(*command: object, **environment: object) -> tuple[float, float]:
    """The seconds and the peak megabytes of a new process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [str(word) for word in command],
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise TagsmithError(f"`{' '.join(map(str, command))}` failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def made_by_results(path: str) -> Path:
    if not Path(path).exists():
        raise TagsmithError(f"this benchmark needs {path}; run `make results` first")
    return Path(path)


def manifest_of(dataset: str) -> Manifest:
    return Manifest.load(made_by_results(f"data/{dataset}/manifest.parquet"))


def features_of(dataset: str, extractor: str) -> Features:
    return Features.load(made_by_results(f"data/{dataset}/features/{extractor}"))
