"""DINOv2-small, which both presets use."""

from typing import Any

from tagsmith.encoders.backbone import Backbone
from tagsmith.encoders.weights import OnHub, Weights


def _build(weights: Weights) -> Any:
    import torch

    from tagsmith.encoders.networks import Normalise, timm_model
    from tagsmith.encoders.vit import PooledTransformer

    # Patches resampled from 14 pixels to 16 cover the same picture with a quarter fewer tokens.
    # The resampling rounds differently with the number of threads, which 8 bits would magnify.
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        model = timm_model("vit_small_patch14_dinov2", weights, img_size=224, patch_size=16)
    finally:
        torch.set_num_threads(threads)
    return PooledTransformer(model, Normalise())


SOURCE = OnHub(
    "timm/vit_small_patch14_dinov2.lvd142m",
    "4610ca143709d58a633b6397a74412c2c3842454",
    "apache-2.0",
)
BACKBONE = Backbone("dinov2-small", SOURCE, _build, has_fast_path=True)
