"""Embedding label names with SigLIP 2's text tower, so that a word is useful without examples."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from tagsmith.core.encoder import Encoder
from tagsmith.core.hashing import digest
from tagsmith.core.parallel import batches
from tagsmith.core.progress import progress
from tagsmith.encoders.backbones import find_weights, siglip2
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.encoders.text_tower import TextTower
from tagsmith.encoders.version import version_of
from tagsmith.encoders.weights import OnHub, Weights

TOWERS = {backbone.name: backbone.source for backbone in (siglip2.BASE, siglip2.LARGE)}
PROMPTS = ("{}", "this is a photo of a {}.")
REPULSION = 0.5


def reads_text(encoder: Encoder) -> bool:
    return encoder.backbone in TOWERS or encoder.guide is not None


def meanings_for(
    encoder: Encoder, words: Sequence[str], local_file: Path | None = None
) -> np.ndarray:
    """A vector per word or description, in the space of the encoder's first view."""
    if encoder.guide and encoder.bridge:
        return np.asarray(embed_words(words, encoder.guide) @ load_file(encoder.bridge)["matrix"])
    return embed_words(words, encoder.backbone, local_file)


def embed_words(
    words: Sequence[str], backbone: str = siglip2.BASE.name, local_file: Path | None = None
) -> np.ndarray:
    """The tower ignores a "not", so what follows ", not" is embedded apart, and pushed away."""
    parts = [re.split(r",\s*(?:but )?not\s+", word, maxsplit=1) for word in words]
    texts = list(dict.fromkeys(text for part in parts for text in part))
    weights = find_weights(backbone, local_file)
    vectors = dict(zip(texts, _unit_vectors(texts, weights), strict=True))
    wanted, unwanted = (np.array([vectors[part[end]] for part in parts]) for end in (0, -1))
    return np.asarray(wanted + np.float32(REPULSION) * (wanted - unwanted))


def _unit_vectors(words: list[str], weights: Weights) -> np.ndarray:
    cache = EmbeddingCache(digest(weights.backbone, version_of("text"), weights.hash))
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
    tokenizer, source = weights.path.with_name("tokenizer.json"), TOWERS[weights.backbone]
    assert isinstance(source, OnHub)
    tower = TextTower(
        weights.path, tokenizer if tokenizer.exists() else source.file(tokenizer.name)
    )
    for batch in batches(texts, 20):
        yield from tower(batch)
