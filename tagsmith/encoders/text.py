"""Embedding label names with SigLIP 2's text tower, so that a word is useful without examples."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tagsmith.core.files import read_json
from tagsmith.core.hashing import digest
from tagsmith.core.parallel import batches
from tagsmith.core.progress import progress
from tagsmith.encoders.backbones import find_weights, siglip2
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.encoders.version import version_of
from tagsmith.encoders.weights import Weights

BACKBONE = siglip2.BACKBONE.name
PROMPTS = ("{}", "this is a photo of a {}.")
REPULSION = 0.5
TOKENS = 64  # the tower was trained on texts padded to this length, and reads the last token


def embed_words(words: Sequence[str], local_file: Path | None = None) -> np.ndarray:
    """A vector per word or description, in the space of the image tower's first view.

    The tower ignores a "not", so what follows ", not" is embedded apart, and pushed away from.
    """
    parts = [re.split(r",\s*(?:but )?not\s+", word, maxsplit=1) for word in words]
    texts = list(dict.fromkeys(text for part in parts for text in part))
    vectors = dict(zip(texts, _unit_vectors(texts, local_file), strict=True))
    wanted, unwanted = (np.array([vectors[part[end]] for part in parts]) for end in (0, -1))
    return np.asarray(wanted + np.float32(REPULSION) * (wanted - unwanted))


def _unit_vectors(words: list[str], local_file: Path | None) -> np.ndarray:
    weights = find_weights(BACKBONE, local_file)
    cache = EmbeddingCache(digest(BACKBONE, version_of("text"), weights.hash))
    texts = [prompt.format(w.replace("_", " ").lower()) for w in words for prompt in PROMPTS]
    known = cache.released({text: text for text in texts}) | cache.get_many(texts)
    if missing := [text for text in dict.fromkeys(texts) if text not in known]:
        new = list(progress(_embed(missing, weights), "label names", len(missing)))
        cache.put(missing, new)
        known.update(zip(missing, new, strict=True))
    vectors = np.array([known[text] for text in texts]).reshape(len(words), len(PROMPTS), -1)
    mean = (vectors / np.linalg.norm(vectors, axis=2, keepdims=True)).mean(axis=1)
    return np.asarray(mean / np.linalg.norm(mean, axis=1, keepdims=True))


def _embed(texts: list[str], weights: Weights) -> Iterator[np.ndarray]:
    import torch

    tokenizer, tower = _tower(weights.path)
    for batch in batches(texts, 16):
        ids = torch.tensor([encoding.ids for encoding in tokenizer.encode_batch(batch)])
        with torch.inference_mode():
            vectors = tower(input_ids=ids).pooler_output
        yield from vectors.numpy()


@lru_cache(maxsize=1)
def _tower(weights: Path) -> tuple[Any, Any]:
    """Kept, so that the next search need not wait. Its weights are mapped from their file."""
    from safetensors.torch import load_file
    from tokenizers import Tokenizer
    from transformers import SiglipTextConfig, SiglipTextModel, logging

    logging.set_verbosity_error()  # it would list the image tower's weights as unused
    logging.disable_progress_bar()

    def beside_weights(name: str) -> Path:
        path = weights.with_name(name)
        return path if path.exists() else siglip2.SOURCE.file(name)

    config = SiglipTextConfig(**read_json(beside_weights("config.json"))["text_config"])
    tower = SiglipTextModel.from_pretrained(None, config=config, state_dict=load_file(weights))
    tokenizer = Tokenizer.from_file(str(beside_weights("tokenizer.json")))
    tokenizer.enable_truncation(TOKENS)
    tokenizer.enable_padding(length=TOKENS, pad_id=0)
    return tokenizer, tower
