"""The presets' vision transformers, DINOv2 and SigLIP 2, arranged for tagging.

A class token describes the main subject, but tags also name the background and small things.
So each image gets several views: the model's own summary, the mean and the maximum of the last
layer's patches, and the mean patch of two earlier layers.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from tagsmith.encoders.networks import Normalise


class PooledTransformer(nn.Module):
    def __init__(self, model: Any, normalise: Normalise) -> None:
        super().__init__()
        self.model, self.normalise, self.size = model, normalise, model.patch_embed.img_size[0]
        self.tapped = [len(model.blocks) * thirds // 3 - 1 for thirds in (1, 2)]
        self.views = [model.embed_dim] * (3 + len(self.tapped))

    def forward(self, pixels: Tensor) -> Tensor:
        model, patches = self.model, slice(self.model.num_prefix_tokens, None)
        tokens = model._pos_embed(model.patch_embed(self.normalise(pixels)))
        earlier = []
        for index, block in enumerate(model.blocks):
            tokens = block(tokens)
            if index in self.tapped:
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
