"""Pretrained convolutional networks, and any other timm model, as feature extractors."""

import pickle
from collections.abc import Sequence
from typing import Any

import torch
from safetensors import SafetensorError
from torch import Tensor, nn

from tagsmith.core.errors import TagsmithError, listing
from tagsmith.encoders.weights import Weights

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Normalise(nn.Module):
    """From the loader's bytes (images x height x width x 3) to what a network expects."""

    mean: Tensor
    std: Tensor

    def __init__(
        self, mean: Sequence[float] = IMAGENET_MEAN, std: Sequence[float] = IMAGENET_STD
    ) -> None:
        super().__init__()
        self.register_buffer("mean", 255 * torch.tensor(mean), persistent=False)
        self.register_buffer("std", 255 * torch.tensor(std), persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        return ((pixels.float() - self.mean) / self.std).permute(0, 3, 1, 2)


class Backbone(nn.Module):
    """`body` turns pixels into a feature map, and `neck` turns the map into one vector."""

    def __init__(self, body: nn.Module, neck: nn.Module, size: int, width: int) -> None:
        super().__init__()
        self.body, self.neck, self.size, self.views = body, neck, size, [width]

    def forward(self, pixels: Tensor) -> Tensor:
        return self.neck(self.body(pixels))


class _TimmBody(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.normalise = Normalise(model.pretrained_cfg["mean"], model.pretrained_cfg["std"])

    def forward(self, pixels: Tensor) -> Tensor:
        return self.model.forward_features(self.normalise(pixels))


class _TimmNeck(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, feature_map: Tensor) -> Tensor:
        return self.model.forward_head(feature_map, pre_logits=True)


def load_backbone(weights: Weights) -> Backbone:
    return load_checked(_alexnet if weights.backbone == "alexnet" else _from_timm, weights)


def load_checked(load: Any, weights: Weights) -> Any:
    """Call a loader, and turn weights that don't fit into a message."""
    try:
        return load(weights).eval()
    except (RuntimeError, KeyError, EOFError, SafetensorError, pickle.UnpicklingError) as error:
        reason = " ".join(str(error).split())[:200]
        raise TagsmithError(
            f"can't load {weights.path.name} as {weights.backbone}'s weights: {reason}"
        ) from error


def timm_model(name: str, weights: Weights, **options: Any) -> Any:
    import timm

    # As `file`, the weights pass through the model's own filter, which resizes embeddings.
    source = {"file": str(weights.path), "custom_load": False}
    model = timm.create_model(name, True, None, source, num_classes=0, **options)
    # timm would leave a layer random if the file lacked it. Old files differ in their dots.
    stored = {key.replace(".", "") for key in timm.models.load_state_dict(str(weights.path))}
    if lacking := [k for k, _ in model.named_parameters() if k.replace(".", "") not in stored]:
        raise KeyError(f"it lacks {listing(lacking, 3)}")
    return model


def _from_timm(weights: Weights) -> Backbone:
    model = timm_model(weights.backbone, weights)
    size = model.pretrained_cfg["input_size"][-1]
    return Backbone(_TimmBody(model), _TimmNeck(model), size, model.head_hidden_size)


def _alexnet(weights: Weights) -> Backbone:
    """Deep-CC's extractor: 227 x 227 pixels in, and fc7 after its ReLU out."""
    from timm.models import load_state_dict
    from torchvision.models import alexnet

    with torch.device("meta"):
        model = alexnet()
    model.load_state_dict(load_state_dict(str(weights.path)), assign=True)
    fc7 = nn.Sequential(_Resize(6), nn.Flatten(), *model.classifier[:-1])
    return Backbone(nn.Sequential(Normalise(), *model.features), fc7, size=227, width=4096)


class _Resize(nn.Module):
    """Leaves a whole image's map as it is, and stretches a crop's to what fc6 takes."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, maps: Tensor) -> Tensor:
        return nn.functional.interpolate(maps, (self.side, self.side), mode="bilinear")


def parameter_count(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())
