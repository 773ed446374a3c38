"""Exact refinement of 200,000 made-up rows of probabilities, with a random weight for each pair of
labels. The best of three runs."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.common import Row, compared, timed
from tagsmith.learning.steps.step import run_steps
from tagsmith.papers.densenet_crf.inference import Refinement

IMAGES = 200_000


def measure() -> Iterator[Row]:
    random = np.random.default_rng(0)
    for labels in (33, 260):
        p = random.random((IMAGES, labels), np.float32) ** 8
        pairs = random.standard_normal((labels, labels), np.float32)
        refine = partial(run_steps, [Refinement(np.ones(1, np.float32), (pairs + pairs.T) / 2)], p)
        seconds = min(timed(refine)[0] for _ in range(3))
        yield compared(f"refining, {labels} labels", f"{IMAGES / seconds:,.0f} images/s")
