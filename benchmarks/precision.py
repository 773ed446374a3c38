"""mAP of fusion on the shipped 8-bit embeddings, against fusion on the stock backbones in float32
(DINOv2 with its own patches of 14), with a paired 95% interval. "Held out" is scored on the
training and validation images, which are many more than Corel5k's test images. The first run embeds
both sets in floats, which takes about an hour on two cores."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import Row, compared, features_of, manifest_of, paired_maps
from tagsmith.cache.folder import cache_folder
from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.encoders.backbones import find_weights
from tagsmith.encoders.embedding import embed
from tagsmith.encoders.extractors import stock_encoder
from tagsmith.encoders.graphs import blank_image, export_graph
from tagsmith.encoders.networks import Normalise, timm_model
from tagsmith.encoders.text import embed_words
from tagsmith.encoders.vit import PooledTransformer
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.learning.protocol import train
from tagsmith.photos.identity import listed_photos


def measure() -> Iterator[Row]:
    for dataset in ("corel5k", "voc2007"):
        manifest = manifest_of(dataset)
        for preset in ("fast", "best"):
            shipped = features_of(dataset, preset)
            names = embed_words(manifest.vocabulary) if preset == "best" else None
            ours, theirs = (
                train(FusionTagger(shipped.views, names), features, manifest).scores
                for features in (shipped, _in_floats(shipped, manifest, dataset))
            )
            tested = manifest.rows_in("test")
            for split, rows in (("test", tested), ("held out", ~tested)):
                figures = paired_maps(manifest.targets()[rows], ours[rows], theirs[rows])
                yield compared(f"mAP, {dataset} {split}, `{preset}`", *figures)


def _in_floats(shipped: Features, manifest: Manifest, dataset: str) -> Features:
    encoders = [_float_encoder(encoder.backbone) for encoder in shipped.encoders]
    photos = listed_photos(manifest.paths(Path("data", dataset, "raw")), manifest.renditions)
    matrix = np.hstack([embed(encoder, photos) for encoder in encoders])
    return Features(matrix, manifest.renditions, encoders)


def _float_encoder(backbone: str) -> Encoder:
    weights = find_weights(backbone)
    encoder = stock_encoder(weights, "float32")
    if backbone != "dinov2-small":
        return encoder
    key = f"{encoder.key}-patch14"
    if not (graph := cache_folder("graphs") / f"{key}.onnx").exists():
        stock = timm_model("vit_small_patch14_dinov2", weights, img_size=encoder.size)
        export_graph(PooledTransformer(stock, Normalise()), blank_image(encoder.size), graph)
    return encoder.model_copy(update={"key": key, "graph": graph})
