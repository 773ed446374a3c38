"""A tagger from a bare list of words, with no labelled image."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tagsmith.core.bundle import Bundle, Thresholds
from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.keyword_paths import leaf_of
from tagsmith.encoders.backbones import find_weights, siglip2
from tagsmith.encoders.extractors import stock_encoder
from tagsmith.encoders.text import meanings_for
from tagsmith.labels.vocabulary import Spelling
from tagsmith.learning.steps.calibration import Calibration
from tagsmith.learning.steps.linear import Columns, Linear, Normalise
from tagsmith.learning.steps.step import Step, bundle_of
from tagsmith.tagging.model import Model

NEUTRAL = ("photo", "thing", "object", "scene", "place", "animal", "colour", "texture", "word")
"""A word is judged by how much better it matches than these, which suit any picture a little."""
EVEN_ODDS_AT, SLOPE = 0.03, 100.0
"""The lead in cosine at which a word is given, and how fast the odds rise with it."""


def zero_shot_steps(encoder: Encoder, words: Sequence[str]) -> list[Step]:
    meanings = meanings_for(encoder, [*words, *NEUTRAL])
    names = (meanings[: len(words)] - meanings[len(words) :].mean(axis=0)).T
    zeros = np.zeros(len(words), np.float32)
    knots = np.array([EVEN_ODDS_AT, 1], np.float32)
    return [
        Columns(np.arange(len(names))),
        Normalise(np.zeros(len(names), np.float32)),
        Linear(names, zeros),
        Calibration(knots, zeros[None] + SLOPE, zeros),
    ]


def write_zero_shot(words: Sequence[str], folder: Path) -> Bundle:
    if folder.exists():
        raise TagsmithError(f"{folder} exists; choose a new folder for the bundle")
    spelling = Spelling(words, synonyms={})
    if not (vocabulary := spelling.of_all(words)):
        raise TagsmithError("no words were given")
    encoder = stock_encoder(find_weights(siglip2.BASE.name), "int8")
    steps = zero_shot_steps(encoder, list(map(leaf_of, vocabulary)))
    thresholds = Thresholds(best_f1=[0.5] * len(vocabulary))
    bundle = bundle_of(
        [encoder],
        steps,
        method="zero-shot",
        vocabulary=vocabulary,
        places=spelling.places(vocabulary),
        thresholds=thresholds,
        measured=False,
    )
    Model(bundle, steps).save(folder)
    return bundle
