"""How far the probabilities of Corel5k's bundles on VOC's photos move from this processor's. "No
AVX" is QEMU's Nehalem, from Debian's qemu-user. "Arm" is QEMU's Neoverse N1 with Arm builds of
Python and the libraries, run by the command in `ARM_PYTHON`. Emulation is slow, so "reordered"
brings about such differences in rounding on many photos: it turns off ONNX Runtime's layout
optimisations, which changes the order of the first layer's sums."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import onnxruntime

from benchmarks.common import Row, compared, made_by_results, voc_photos
from tagsmith import Tagger

COUNTS = {"fast": (300, 6), "best": (60, 2)}
"""How many photos are scored here, and how many under emulation."""


def measure() -> Iterator[Row]:
    pythons = {"no AVX": ["qemu-x86_64", "-cpu", "Nehalem", sys.executable]}
    if arm := os.environ.get("ARM_PYTHON"):
        pythons["Arm"] = shlex.split(arm)
    for preset, (count, emulated) in COUNTS.items():
        model = made_by_results(f"models/corel5k/methods/fusion-{preset}")
        tagger, photos = Tagger.load(model), voc_photos(count)
        here, thresholds = np.array(tagger.model(photos)), tagger.bundle.thresholds.best_f1
        others = {"reordered": _reordered(model, photos)}
        others |= {name: _under(run, model, photos[:emulated]) for name, run in pythons.items()}
        for name, there in others.items():
            ours = here[: len(there)]
            given, largest = ours >= thresholds, np.abs(ours - there).max(axis=1)
            yield compared(
                f"`{preset}`, {name}, {len(there)} photos",
                f"a photo's largest change: median {np.median(largest):.3f}, at most "
                f"{largest.max():.3f}; {np.sum(given != (there >= thresholds))} tags come or go, "
                f"of {given.sum()}",
            )


def _reordered(model: Path, photos: list[Path]) -> np.ndarray:
    options = onnxruntime.SessionOptions
    extended = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED

    def without_layouts() -> onnxruntime.SessionOptions:
        (chosen := options()).graph_optimization_level = extended
        return chosen

    with patch.object(onnxruntime, "SessionOptions", without_layouts):
        return np.array(Tagger.load(model).model(photos))


def _under(python: list[str], model: Path, photos: list[Path]) -> np.ndarray:
    script = Path(__file__).with_name("peers") / "scores_elsewhere.py"
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        subprocess.run([*python, script, file.name, model, *photos], check=True)
        return np.asarray(np.load(file.name))
