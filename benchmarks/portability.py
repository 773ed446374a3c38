"""Probabilities from Corel5k's bundles on VOC's photos, here and on a processor without AVX, as
QEMU emulates it (`qemu-x86_64 -cpu Nehalem`, from Debian's qemu-user). With `ARM_PYTHON` set to a
command that runs an Arm Python with tagsmith, also on that."""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import Row, made_by_results, voc_photos
from tagsmith import Tagger

COUNTS = {"fast": 24, "best": 6}


def measure() -> Iterator[Row]:
    pythons = {"no AVX": ["qemu-x86_64", "-cpu", "Nehalem", sys.executable]}
    if arm := os.environ.get("ARM_PYTHON"):
        pythons["Arm"] = shlex.split(arm)
    for preset, count in COUNTS.items():
        model, photos = (
            made_by_results(f"models/corel5k/methods/fusion-{preset}"),
            voc_photos(count),
        )
        tagger = Tagger.load(model)
        here, thresholds = np.array(tagger.model(photos)), tagger.bundle.thresholds.best_f1
        for processor, python in pythons.items():
            with tempfile.NamedTemporaryFile(suffix=".npy") as file:
                script = Path(__file__).with_name("peers") / "scores_elsewhere.py"
                subprocess.run([*python, script, file.name, model, *photos], check=True)
                there = np.load(file.name)
            given, changed = here >= thresholds, (here >= thresholds) != (there >= thresholds)
            yield Row(
                f"`{preset}`, {count} photos, {processor}",
                f"differ by up to {np.abs(here - there).max():.2g}; "
                f"{changed.sum()} tags change, of {given.sum()}",
            )
