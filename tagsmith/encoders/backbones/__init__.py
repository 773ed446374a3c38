"""The backbones, one to a module. Any other name is one of timm's."""

from pathlib import Path
from typing import Any

from tagsmith.encoders.backbone import Backbone
from tagsmith.encoders.backbones import alexnet, dinov2, siglip2, timm_models
from tagsmith.encoders.weights import Weights

BACKBONES = {
    backbone.name: backbone
    for backbone in (
        alexnet.BACKBONE,
        dinov2.BACKBONE,
        siglip2.BASE,
        siglip2.LARGE,
    )
}


def backbone_named(name: str) -> Backbone:
    return BACKBONES.get(name) or timm_models.named(name, others=list(BACKBONES))


def find_weights(name: str, local_file: Path | None = None) -> Weights:
    return _for_file(name, local_file).weights(local_file)


def load_network(weights: Weights, size: int | None = None) -> Any:
    network = _for_file(weights.backbone, weights.path).load(weights)
    if size and size != network.size:
        network.size = size
        for part in network.modules():
            if hasattr(part, "pos_embed") and hasattr(part, "set_input_size"):
                part.set_input_size(img_size=(size, size))  # stretches the table of positions
    return network


def _for_file(name: str, file: Path | None) -> Backbone:
    """With its weights at hand, a timm model needs no published ones."""
    return backbone_named(name) if not file or name in BACKBONES else timm_models.at(name, name)
