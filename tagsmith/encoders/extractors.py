"""From backbones' names to features. Each backbone's graph is built once, and kept in the cache."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from tagsmith.cache.files import remembered_hash
from tagsmith.cache.folder import cache_folder
from tagsmith.core.encoder import Encoder, Precision
from tagsmith.core.errors import TagsmithError
from tagsmith.core.features import Features
from tagsmith.core.files import read_json, write_json
from tagsmith.core.hashing import digest
from tagsmith.core.parallel import batches, threaded
from tagsmith.core.progress import say
from tagsmith.encoders.backbones import BACKBONES, find_weights, load_network
from tagsmith.encoders.devices import arithmetic_of
from tagsmith.encoders.embedding import Compute, embed
from tagsmith.encoders.runtime import GPU_BATCH, Runner
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.encoders.version import version_of
from tagsmith.encoders.weights import Weights
from tagsmith.photos.identity import ListedPhoto


def extract(
    settings: ExtractorSettings,
    photos: Sequence[ListedPhoto],
    device: str,
    elsewhere: Callable[[Encoder], Compute] | None = None,
) -> Features:
    """`elsewhere` runs the CPU's graphs on other machines."""
    found = [find_weights(name, settings.weights) for name in settings.backbones]
    encoders = [
        stock_encoder(w, _precision(settings, w.backbone, device), settings.size) for w in found
    ]
    if odd := [encoder for encoder in encoders if encoder.size != encoders[0].size]:
        raise TagsmithError(
            f"{odd[0].backbone} takes {odd[0].size} pixels and {encoders[0].backbone} takes "
            f"{encoders[0].size}; set the extractor's `size` to combine them"
        )
    matrix = np.empty((len(photos), sum(encoder.width for encoder in encoders)), np.float32)
    features = Features(matrix, [p.identity for p in photos], encoders, arithmetic_of(device))
    for weights, (encoder, columns) in zip(found, features.by_encoder(), strict=True):
        compute = elsewhere(encoder) if elsewhere else None
        if device != "cpu":
            compute = partial(_on_device, weights, encoder, device)
        embed(encoder.run_on(features.device), photos, compute, out=columns)
    return features


def _precision(settings: ExtractorSettings, name: str, device: str) -> Precision:
    """Apple's GPUs have no TF32, so 8 bits would gain them nothing."""
    has_fast_path = name in BACKBONES and BACKBONES[name].has_fast_path
    return (
        "int8" if has_fast_path and settings.precision == "auto" and device != "mps" else "float32"
    )


def _on_device(
    weights: Weights, encoder: Encoder, device: str, photos: list[ListedPhoto]
) -> Iterator[np.ndarray]:
    if encoder.precision == "int8":
        decoded = threaded(lambda photo: photo.pixels(encoder.size), photos, ahead=2 * GPU_BATCH)
        return chain.from_iterable(map(Runner(encoder, "cuda"), batches(decoded, GPU_BATCH)))
    from tagsmith.encoders.accelerated import run

    return run(load_network(weights, encoder.size), photos, encoder.size, device)


def stock_encoder(weights: Weights, precision: Precision, size: int | None = None) -> Encoder:
    """Without `size`, at the one that the backbone was trained at."""
    parts = weights.backbone, weights.hash, precision, version_of("backbone")
    key = digest(*parts, size) if size else digest(*parts)
    graph = cache_folder("graphs") / f"{key}-checked.onnx"
    with FileLock(f"{graph}.lock"):
        shape = _shape_if_sound(graph) or _build_graph(weights, precision, size, graph)
    return Encoder(
        key=key,
        graph=graph,
        precision=precision,
        backbone=weights.backbone,
        revision=weights.revision,
        licence=weights.licence,
        **shape,
    )


def _shape_if_sound(graph: Path) -> Any:
    with suppress(OSError, ValueError, KeyError, TypeError):
        record = read_json(graph.with_suffix(".json"))
        if record["check"] == digest(record["shape"], remembered_hash(graph)):
            return record["shape"]
    return None


def _build_graph(
    weights: Weights, precision: Precision, size: int | None, graph: Path
) -> dict[str, Any]:
    from tagsmith.encoders.graphs import blank_image, export_graph, quantise
    from tagsmith.encoders.networks import parameter_count

    say(f"Preparing {weights.backbone}, once for this machine")
    network = load_network(weights, size)
    if precision == "int8":
        network.prepare_for_int8()
    export_graph(network, blank_image(network.size), graph)
    if precision == "int8":
        quantise(graph)
    shape = {"size": network.size, "views": network.views, "parameters": parameter_count(network)}
    check = digest(shape, remembered_hash(graph))
    write_json(graph.with_suffix(".json"), {"shape": shape, "check": check})
    return shape
