"""The parts that backbones are built from, in torch."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from tagsmith.core.errors import listing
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
        planes = ((pixels.float() - self.mean) / self.std).permute(0, 3, 1, 2)
        return planes.contiguous() if planes.is_mps else planes  # see accelerated.memory_format


class PretrainedNetwork(nn.Module):
    """`body` turns pixels into a feature map, and `neck` turns the map into one vector."""

    def __init__(self, body: nn.Module, neck: nn.Module, size: int, width: int) -> None:
        super().__init__()
        self.body, self.neck, self.size, self.views = body, neck, size, [width]

    def forward(self, pixels: Tensor) -> Tensor:
        return self.neck(self.body(pixels))


class TimmBody(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model
        self.normalise = Normalise(model.pretrained_cfg["mean"], model.pretrained_cfg["std"])

    def forward(self, pixels: Tensor) -> Tensor:
        return self.model.forward_features(self.normalise(pixels))


class TimmNeck(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, feature_map: Tensor) -> Tensor:
        return self.model.forward_head(feature_map, pre_logits=True)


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


def parameter_count(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())


def from_timm(weights: Weights) -> PretrainedNetwork:
    model = timm_model(weights.backbone, weights)
    size = model.pretrained_cfg["input_size"][-1]
    return PretrainedNetwork(TimmBody(model), TimmNeck(model), size, model.head_hidden_size)


class Resize(nn.Module):
    """Leaves a feature map of this side as it is, and stretches a smaller one."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, maps: Tensor) -> Tensor:
        return nn.functional.interpolate(maps, (self.side, self.side), mode="bilinear")
