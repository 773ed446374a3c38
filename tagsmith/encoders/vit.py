"""The presets' vision transformers, DINOv2 and SigLIP 2, arranged for tagging.

A class token describes the main subject, but tags also name the background and small things.
So each image gets several views: the model's own summary, the mean and the maximum of the last
layer's patches, and the mean patch of two earlier layers.
"""

from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

from tagsmith.encoders.networks import Normalise, load_checked, timm_model
from tagsmith.encoders.weights import Weights

SIZE = 224
TAPPED_BLOCKS = (3, 7)


class PooledTransformer(nn.Module):
    def __init__(self, model: Any, normalise: Normalise) -> None:
        super().__init__()
        self.model, self.normalise, self.size = model, normalise, SIZE
        self.views = [model.embed_dim] * (3 + len(TAPPED_BLOCKS))

    def forward(self, pixels: Tensor) -> Tensor:
        model, patches = self.model, slice(self.model.num_prefix_tokens, None)
        tokens = model._pos_embed(model.patch_embed(self.normalise(pixels)))
        earlier = []
        for index, block in enumerate(model.blocks):
            tokens = block(tokens)
            if index in TAPPED_BLOCKS:
                earlier.append(functional.layer_norm(tokens[:, patches], [model.embed_dim]).mean(1))
        tokens = model.norm(tokens)
        last = tokens[:, patches]
        return torch.cat([model.pool(tokens), last.mean(1), last.amax(1), *earlier], dim=1)

    def prepare_for_int8(self) -> None:
        for block in self.model.blocks:
            block.attn.fused_attn = False  # the plain form exports to fewer operations
            block.mlp.fc2 = PerTokenScale(block.mlp.fc2)


class PerTokenScale(nn.Module):
    """A linear layer that scales each token to [-1, 1] first, and back afterwards.

    In floats this changes nothing. In 8 bits, it stops the few tokens with huge activations
    from taking the whole range, which otherwise ruins SigLIP's embeddings. They arise inside
    the MLPs, so only the layer that reads from there needs it.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(linear.weight.T.contiguous()), linear.bias

    def forward(self, tokens: Tensor) -> Tensor:
        scale = tokens.abs().amax(-1, keepdim=True) + 1e-6
        return (tokens / scale) @ self.weight * scale + self.bias


def load_transformer(weights: Weights) -> PooledTransformer:
    loaders = {"dinov2-small": _dinov2, "siglip2-base": _siglip2}
    return load_checked(loaders[weights.backbone], weights)


def _dinov2(weights: Weights) -> PooledTransformer:
    # Patches resampled from 14 pixels to 16 cover the same picture with a quarter fewer tokens.
    model = timm_model("vit_small_patch14_dinov2", weights, img_size=SIZE, patch_size=16)
    return PooledTransformer(model, Normalise())


def _siglip2(weights: Weights) -> PooledTransformer:
    import timm

    with torch.device("meta"):
        model = timm.create_model("vit_base_patch16_siglip_224", act_layer="gelu_tanh")
    with safe_open(weights.path, "pt") as file:
        state = _in_timm_layout(lambda name: file.get_tensor(f"vision_model.{name}"))
    model.load_state_dict(state, assign=True)
    return PooledTransformer(model, Normalise((0.5,) * 3, (0.5,) * 3))


def _in_timm_layout(read: Any) -> dict[str, Tensor]:
    """Google's checkpoint holds the text tower too, so one download serves both."""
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
