"""From a backbone's name to an encoder, whose graph is built once and kept in the cache."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from filelock import FileLock

from tagsmith.core.encoder import Encoder, Precision
from tagsmith.core.errors import TagsmithError
from tagsmith.core.features import Features
from tagsmith.core.files import cache_folder, digest, read_json, write_json
from tagsmith.core.progress import say
from tagsmith.core.recipes import code_hash
from tagsmith.encoders.embedding import embed
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.encoders.weights import REPOSITORIES, Weights, find_weights

if TYPE_CHECKING:
    from tagsmith.encoders.networks import Backbone
    from tagsmith.encoders.vit import PooledTransformer

RECIPE = ("photos/images", "encoders/networks", "encoders/vit", "encoders/graphs")


def extract(
    settings: ExtractorSettings,
    paths: Sequence[Path],
    hashes: Sequence[str],
    device: str,
    embed_on_cpu: Callable[[Encoder, Sequence[Path], Sequence[str]], np.ndarray] = embed,
) -> Features:
    encoders: list[Encoder] = []
    matrices = []
    for name in settings.backbones:
        weights = find_weights(name, settings.weights)
        encoder = stock_encoder(weights, choose_precision(settings, name, device))
        if encoders and encoder.size != encoders[0].size:
            raise TagsmithError(
                f"{name} takes {encoder.size} pixels and {encoders[0].backbone} takes "
                f"{encoders[0].size}; backbones can be combined only at one size"
            )
        encoders.append(encoder)
        if device == "cpu":
            matrices.append(embed_on_cpu(encoder, paths, hashes))
        else:
            from tagsmith.encoders.accelerated import embed_on_device

            matrices.append(embed_on_device(encoder, load_network(weights), paths, hashes, device))
    return Features(np.hstack(matrices), list(hashes), encoders, device)


def choose_precision(settings: ExtractorSettings, backbone: str, device: str) -> Precision:
    fast = settings.precision == "auto" and device == "cpu" and backbone in REPOSITORIES
    return "int8" if fast else "float32"


def stock_encoder(weights: Weights, precision: Precision) -> Encoder:
    key = digest(weights.backbone, weights.hash, precision, code_hash(*RECIPE))
    record = cache_folder("graphs") / f"{key}.json"
    graph = record.with_suffix(".onnx")
    with FileLock(f"{record}.lock"):
        if not (record.exists() and graph.exists()):
            write_json(record, _build_graph(weights, precision, graph))
    return Encoder(
        key=key,
        graph=graph,
        precision=precision,
        backbone=weights.backbone,
        revision=weights.revision,
        licence=weights.licence,
        **read_json(record),
    )


def load_network(weights: Weights) -> "Backbone | PooledTransformer":
    from tagsmith.encoders.networks import load_backbone
    from tagsmith.encoders.vit import load_transformer

    return (load_transformer if weights.backbone in REPOSITORIES else load_backbone)(weights)


def _build_graph(weights: Weights, precision: Precision, graph: Path) -> dict[str, object]:
    from tagsmith.encoders.graphs import blank_image, export_graph, quantise
    from tagsmith.encoders.networks import parameter_count
    from tagsmith.encoders.vit import PooledTransformer

    say(f"Preparing {weights.backbone}, once for this machine")
    network = load_network(weights)
    if isinstance(network, PooledTransformer) and precision == "int8":
        network.prepare_for_int8()
    export_graph(network, blank_image(network.size), graph)
    if precision == "int8":
        quantise(graph)
    return {"size": network.size, "views": network.views, "parameters": parameter_count(network)}
