"""The image tower of SigLIP 2 base. `encoders.text` has its text tower."""

from typing import Any

from tagsmith.encoders.backbone import Backbone
from tagsmith.encoders.weights import OnHub, Weights


def _build(weights: Weights) -> Any:
    import timm
    import torch
    from safetensors import safe_open

    from tagsmith.encoders.networks import Normalise
    from tagsmith.encoders.vit import PooledTransformer

    with torch.device("meta"):
        model = timm.create_model("vit_base_patch16_siglip_224", act_layer="gelu_tanh")
    with safe_open(weights.path, "pt") as file:
        state = _in_timm_layout(lambda name: file.get_tensor(f"vision_model.{name}"))
    model.load_state_dict(state, assign=True)
    return PooledTransformer(model, Normalise((0.5,) * 3, (0.5,) * 3))


def _in_timm_layout(read: Any) -> dict[str, Any]:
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
    blocks = {f"blocks.{index}": f"encoder.layers.{index}" for index in range(12)}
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


SOURCE = OnHub(
    "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2", "apache-2.0"
)
BACKBONE = Backbone("siglip2-base", SOURCE, _build, has_fast_path=True)
