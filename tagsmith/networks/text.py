"""Embedding label names with SigLIP 2's text tower, so that a word is useful without examples."""

from collections.abc import Iterator, Sequence

import numpy as np

from tagsmith.core.files import digest
from tagsmith.core.parallel import batches
from tagsmith.core.progress import progress
from tagsmith.networks.embedding import EmbeddingCache
from tagsmith.networks.weights import REPOSITORIES, Weights, find_weights, hub_file

BACKBONE = "siglip2-base"
PROMPTS = ("a photo of {}.", "{}")
TOKENS = 64  # the tower was trained on texts padded to this length, and reads the last token


def embed_words(words: Sequence[str]) -> np.ndarray:
    """A unit vector per word, in the space of the image tower's first view."""
    weights = find_weights(BACKBONE)
    cache = EmbeddingCache(digest(BACKBONE, "text", weights.hash))
    texts = [prompt.format(w.replace("_", " ").lower()) for w in words for prompt in PROMPTS]
    if missing := [text for text in dict.fromkeys(texts) if cache.get(text) is None]:
        cache.put(missing, progress(_embed(missing, weights), "label names", len(missing)))
    vectors = np.array([cache.get(text) for text in texts]).reshape(len(words), len(PROMPTS), -1)
    mean = (vectors / np.linalg.norm(vectors, axis=2, keepdims=True)).mean(axis=1)
    return np.asarray(mean / np.linalg.norm(mean, axis=1, keepdims=True))


def _embed(texts: list[str], weights: Weights) -> Iterator[np.ndarray]:
    import torch
    from tokenizers import Tokenizer
    from transformers import SiglipTextModel, logging

    logging.set_verbosity_error()  # it would list the image tower's weights as unused
    logging.disable_progress_bar()
    repository = REPOSITORIES[BACKBONE]
    hub_file(repository, "config.json")
    tower = SiglipTextModel.from_pretrained(weights.path.parent)
    tokenizer = Tokenizer.from_file(str(hub_file(repository, "tokenizer.json")))
    tokenizer.enable_truncation(TOKENS)
    tokenizer.enable_padding(length=TOKENS, pad_id=0)
    for batch in batches(texts, 16):
        ids = torch.tensor([encoding.ids for encoding in tokenizer.encode_batch(batch)])
        with torch.inference_mode():
            vectors = tower(input_ids=ids).pooler_output
        yield from vectors.numpy()
