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
        siglip2.BACKBONE,
    )
}


def backbone_named(name: str) -> Backbone:
    return BACKBONES.get(name) or timm_models.named(name, others=list(BACKBONES))


def find_weights(name: str, local_file: Path | None = None) -> Weights:
    return _for_file(name, local_file).weights(local_file)


def load_network(weights: Weights) -> Any:
    return _for_file(weights.backbone, weights.path).load(weights)


def _for_file(name: str, file: Path | None) -> Backbone:
    """With its weights at hand, a timm model needs no published ones."""
    return backbone_named(name) if not file or name in BACKBONES else timm_models.at(name, name)
