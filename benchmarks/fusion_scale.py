"""Fusion from features to a finished bundle, in a new process, on made-up features of the `best`
preset's width (5,760) with 1,000 labels and label names. The images are split 70/15/15."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import Row, command_cost, compared
from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.manifest import WORD_COLUMNS, Manifest
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.learning.bundling import describe
from tagsmith.learning.protocol import train

LABELS, VIEWS = 1000, [[768] * 5, [384] * 5]


def measure() -> Iterator[Row]:
    for images in (5_000, 50_000):
        cost = command_cost(sys.executable, "-m", __name__, images)
        yield compared(f"{images:,} images x 1,000 labels", str(cost))


def train_made_up(images: int, folder: Path) -> None:
    random = np.random.default_rng(0)
    frequency = 1 / np.arange(10, LABELS + 10)
    chosen = random.choice(LABELS, (images, 4), p=frequency / frequency.sum())
    looks = random.standard_normal((LABELS, sum(map(sum, VIEWS))), np.float32) / 6
    X = random.standard_normal((images, looks.shape[1]), np.float32)
    for row, labels in zip(X, chosen, strict=True):
        row += looks[labels].sum(axis=0)
    ids = [str(row) for row in range(images)]
    table = {"id": ids, "hash": ids, "group": range(images), "path": ids, "rest": ["no"] * images}
    table |= {column: [[]] * images for column in WORD_COLUMNS}
    table["labels"] = [list(map(str, set(labels))) for labels in chosen]
    table["split"] = list(random.choice(["train", "val", "test"], images, p=[0.7, 0.15, 0.15]))
    manifest = Manifest(pd.DataFrame(table), [str(label) for label in range(LABELS)])
    (graph := folder / "none.onnx").touch()
    encoder = Encoder(
        key="none",
        graph=graph,
        size=1,
        views=[],
        backbone="",
        revision="",
        licence="",
        parameters=0,
    )
    fusion = FusionTagger(VIEWS, names=looks[:, :768])
    trained = train(fusion, Features(X, ids, [encoder]), manifest)
    describe("fusion", trained, manifest, {}).save(
        folder / "bundle", list(map(vars, trained.steps))
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        train_made_up(int(sys.argv[1]), Path(scratch))
