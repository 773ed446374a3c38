"""Timing a bundle's encoders on this machine."""

import time

import numpy as np

from tagsmith.core.bundle import Bundle
from tagsmith.core.encoder import Encoder
from tagsmith.core.parallel import core_count, threaded
from tagsmith.encoders.runtime import Graph

_seconds: dict[str, float] = {}


def images_per_second(bundle: Bundle) -> float:
    """Through the networks alone, on every core of the CPU: without decoding files."""
    for encoder in bundle.encoders:
        graph = bundle.files[encoder.graph.name]  # many methods share one
        if graph not in _seconds:
            _seconds[graph] = _seconds_an_image(encoder)
    return 1 / sum(_seconds[bundle.files[encoder.graph.name]] for encoder in bundle.encoders)


def _seconds_an_image(encoder: Encoder) -> float:
    run = Graph(encoder.graph, encoder.output)
    images = np.zeros((2 * core_count(), encoder.size, encoder.size, 3), np.uint8)
    run(images[0])
    start = time.perf_counter()
    list(threaded(run, images))
    return (time.perf_counter() - start) / len(images)
