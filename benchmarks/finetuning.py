"""DenseNet201's last block, tuned on 320 LabelMe images without augmentation, in training images a
second. tagsmith's time is a whole run of the paper's 20 epochs from an empty cache, with its
validation, checkpoints and ONNX export. The alternative is a torchvision loop with the same layers
frozen and a two-worker DataLoader; all its epochs cost the same, so one is timed."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.common import Row, compared, manifest_of, timed
from benchmarks.plain_loops import plain_rate
from tagsmith.papers.training.finetuning import finetune
from tagsmith.papers.training.job import Job
from tagsmith.papers.training.settings import FinetuneSettings
from tagsmith.photos.identity import listed_photos

TRAIN, VAL, EPOCHS = 320, 32, 20


def measure() -> Iterator[Row]:
    manifest = manifest_of("labelme")
    rows = np.random.default_rng(0).permutation(len(manifest))[: TRAIN + VAL]
    sample = manifest.select([manifest.ids[row] for row in rows])
    paths, targets = sample.paths(Path("data/labelme/raw")), sample.targets()
    settings = FinetuneSettings(
        backbone="densenet201.tv_in1k", augment=False, epochs=EPOCHS, patience=EPOCHS
    )
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, TAGSMITH_CACHE=empty):
        train, val = np.split(np.arange(len(paths)), [TRAIN])
        job = Job(listed_photos(paths, sample.renditions), targets, train, val, "cpu", Path(empty))
        ours = TRAIN * EPOCHS / timed(lambda: finetune(settings, job))[0]
    theirs = plain_rate(paths[:TRAIN], targets[:TRAIN], "cpu", epochs=1, last_block_only=True)
    yield compared(
        "last block", f"{ours:.1f} images/s", f"{theirs:.1f} images/s", f"{ours / theirs:.1f}x"
    )
