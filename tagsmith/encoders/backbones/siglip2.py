"""The image towers of SigLIP 2. `encoders.text` has their text towers."""

from functools import partial
from typing import Any

from tagsmith.encoders.backbone import Backbone
from tagsmith.encoders.weights import OnHub, Weights


def _build(architecture: str, weights: Weights) -> Any:
    import timm
    import torch
    from safetensors import safe_open

    from tagsmith.encoders.networks import Normalise
    from tagsmith.encoders.vit import PooledTransformer

    with torch.device("meta"):
        model: Any = timm.create_model(architecture, act_layer="gelu_tanh")
    with safe_open(weights.path, "pt") as file:
        state = _in_timm_layout(
            lambda name: file.get_tensor(f"vision_model.{name}"), len(model.blocks)
        )
    model.load_state_dict(state, assign=True)
    return PooledTransformer(model, Normalise((0.5,) * 3, (0.5,) * 3))


def _in_timm_layout(read: Any, depth: int) -> dict[str, Any]:
    """Google's checkpoint holds the text tower too, so one download serves both."""
    import torch

    modules = {
        "patch_embed.proj": "embeddings.patch_embedding",
        "norm": "post_layernorm",
        "attn_pool.proj": "head.attention.out_proj",
        "attn_pool.norm": "head.layernorm",
        "attn_pool.mlp.fc1": "head.mlp.fc1",
        "attn_pool.mlp.fc2": "head.mlp.fc2",
    }
    in_block = {
        "norm1": "layer_norm1",
        "norm2": "layer_norm2",
        "attn.proj": "self_attn.out_proj",
        "mlp.fc1": "mlp.fc1",
        "mlp.fc2": "mlp.fc2",
    }
    blocks = {f"blocks.{index}": f"encoder.layers.{index}" for index in range(depth)}
    for ours, theirs in blocks.items():
        modules |= {f"{ours}.{a}": f"{theirs}.{b}" for a, b in in_block.items()}
    state = {
        "pos_embed": read("embeddings.position_embedding.weight")[None],
        "attn_pool.latent": read("head.probe"),
    }
    for kind in ("weight", "bias"):
        state |= {f"{ours}.{kind}": read(f"{theirs}.{kind}") for ours, theirs in modules.items()}
        for ours, theirs in blocks.items():
            parts = [read(f"{theirs}.self_attn.{part}_proj.{kind}") for part in "qkv"]
            state[f"{ours}.attn.qkv.{kind}"] = torch.cat(parts)
        query, key, value = read(f"head.attention.in_proj_{kind}").chunk(3)
        state[f"attn_pool.q.{kind}"], state[f"attn_pool.kv.{kind}"] = query, torch.cat([key, value])
    return state


BASE = Backbone(
    "siglip2-base",
    OnHub(
        "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2", "apache-2.0"
    ),
    partial(_build, "vit_base_patch16_siglip_224"),
    has_fast_path=True,
)
LARGE = Backbone(
    "siglip2-large",
    OnHub(
        "google/siglip2-large-patch16-256", "787800c8990e6f058423089178e718139608408c", "apache-2.0"
    ),
    partial(_build, "vit_large_patch16_siglip_256"),
    has_fast_path=True,
)
