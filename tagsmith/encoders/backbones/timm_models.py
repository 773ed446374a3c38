"""Any of timm's models, as the layer below its output."""

from typing import Any

from tagsmith.core.errors import TagsmithError
from tagsmith.encoders.backbone import Backbone
from tagsmith.encoders.weights import OnHub, Weights

COMMITS = {"timm/densenet201.tv_in1k": "8d2e0f14ef7363343a1a15d6535db01e161ab3a9"}
"""Of the models that the documented figures rest on."""


def named(name: str, others: list[str]) -> Backbone:
    if "." in name:
        return at(name, f"timm/{name}")
    import timm

    config = timm.get_pretrained_cfg(name)
    if not config or not config.hf_hub_id:
        raise TagsmithError(
            f"unknown backbone {name!r}; choose {', '.join(others)}, "
            "or a pretrained timm model such as resnet50.a1_in1k"
        )
    return at(name, config.hf_hub_id)


def at(name: str, repository: str) -> Backbone:
    return Backbone(name, OnHub(repository, COMMITS.get(repository)), _build)


def _build(weights: Weights) -> Any:
    from tagsmith.encoders.networks import from_timm

    return from_timm(weights)
