"""SigLIP 2's text tower, in NumPy.

Torch and transformers would take 5 seconds and 1 GB to do the same, and tagging needs neither.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

TOKENS = 64  # the tower was trained on texts padded to this length, and reads the last token
HEAD_WIDTH = 64
PREFIX = "text_model."


class TextTower:
    """It reads each weight when it needs it, so that it holds no more than one layer."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        self._weights, self._tokenizer = weights, tokenizer
        with safe_open(weights, "np") as file:
            names = [name.removeprefix(PREFIX) for name in file.keys() if name.startswith(PREFIX)]  # noqa: SIM118
        self._depth = sum(name.endswith("layer_norm1.bias") for name in names)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        encodings = _tokenizer(self._tokenizer).encode_batch(list(texts))
        x = self._token_vectors(np.array([encoding.ids for encoding in encodings]))
        x += self._read("embeddings.position_embedding.weight")
        for number in range(self._depth):
            layer = f"encoder.layers.{number}."
            context = self._norm(x, f"{layer}layer_norm1")
            wanted = slice(-1, None) if number == self._depth - 1 else slice(None)
            x = x[:, wanted] + self._attention(context[:, wanted], context, f"{layer}self_attn")
            hidden = self._linear(self._norm(x, f"{layer}layer_norm2"), f"{layer}mlp.fc1")
            x += self._linear(_gelu(hidden), f"{layer}mlp.fc2")
        return self._linear(self._norm(x[:, -1], "final_layer_norm"), "head")

    def _token_vectors(self, ids: np.ndarray) -> np.ndarray:
        """Only their own rows, of a table of 800 MB."""
        used, places = np.unique(ids, return_inverse=True)
        with safe_open(self._weights, "np") as file:
            table = file.get_slice(f"{PREFIX}embeddings.token_embedding.weight")
            rows = np.concatenate([table[row : row + 1] for row in used.tolist()], dtype=np.float32)
        return rows[places]

    def _attention(self, asking: np.ndarray, context: np.ndarray, name: str) -> np.ndarray:
        def by_head(x: np.ndarray, part: str) -> np.ndarray:
            projected = self._linear(x, f"{name}.{part}_proj")
            return projected.reshape(*x.shape[:2], -1, HEAD_WIDTH).swapaxes(1, 2)

        logits = by_head(asking, "q") @ by_head(context, "k").mT / HEAD_WIDTH**0.5
        shares = np.exp(logits - logits.max(axis=-1, keepdims=True))
        mixed = shares @ by_head(context, "v") / shares.sum(axis=-1, keepdims=True)
        return self._linear(mixed.swapaxes(1, 2).reshape(asking.shape), f"{name}.out_proj")

    def _linear(self, x: np.ndarray, name: str) -> np.ndarray:
        rows = x.reshape(-1, x.shape[-1]) @ self._read(f"{name}.weight").T
        rows += self._read(f"{name}.bias")
        return rows.reshape(*x.shape[:-1], -1)

    def _norm(self, x: np.ndarray, name: str) -> np.ndarray:
        standard = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
        return standard * self._read(f"{name}.weight") + self._read(f"{name}.bias")

    def _read(self, name: str) -> np.ndarray:
        with safe_open(self._weights, "np") as file:  # left open, it would keep all that was read
            return np.asarray(file.get_tensor(PREFIX + name), np.float32)


def _gelu(x: np.ndarray) -> np.ndarray:
    """The tanh form, in place, a text at a time so as to stay in the processor's cache."""
    for part in x:
        part *= 0.5 + 0.5 * np.tanh(part * (0.7978845608 + 0.0356774081 * part * part))
    return x


@lru_cache(maxsize=1)
def _tokenizer(file: Path) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(file))
    tokenizer.enable_truncation(TOKENS)
    tokenizer.enable_padding(length=TOKENS, pad_id=0)
    return tokenizer
