"""AlexNet, which is Deep-CC's extractor: 227 x 227 pixels in, and fc7 after its ReLU out."""

from typing import Any

from tagsmith.encoders.backbone import Backbone
from tagsmith.encoders.weights import AtAddress, Weights


def _build(weights: Weights) -> Any:
    import torch
    from timm.models import load_state_dict
    from torch import nn
    from torchvision.models import alexnet

    from tagsmith.encoders.networks import Normalise, PretrainedNetwork, Resize

    with torch.device("meta"):
        model = alexnet()
    model.load_state_dict(load_state_dict(str(weights.path)), assign=True)
    fc7 = nn.Sequential(Resize(6), nn.Flatten(), *model.classifier[:-1])  # a crop's map is smaller
    return PretrainedNetwork(nn.Sequential(Normalise(), *model.features), fc7, 227, width=4096)


SOURCE = AtAddress(
    "https://download.pytorch.org/models/alexnet-owt-7be5be79.pth",
    "sha256:7be5be79",  # torchvision publishes only the start, in the file's name
    "IMAGENET1K_V1",
    "BSD-3-Clause; ImageNet's terms",
)
BACKBONE = Backbone("alexnet", SOURCE, _build)
