"""What a search asks for: words of the model's, free descriptions, and photos to be like."""

import difflib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from tagsmith.core.bundle import Bundle
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.progress import say
from tagsmith.core.words import label_key
from tagsmith.labels.vocabulary import Spelling
from tagsmith.learning.steps.step import run_steps, unit_rows

Measure = Callable[[np.ndarray], float]


@dataclass(frozen=True)
class Query:
    columns: set[int]
    measures: list[Measure]
    """Each rates an image's vector, from 0 to 1."""

    @classmethod
    def of(cls, bundle: Bundle, texts: list[str], like: np.ndarray) -> Self:
        words = Spelling.among(bundle.vocabulary, bundle.places).of_all(texts)
        if not words and not len(like):
            raise TagsmithError("give a word, a description, or a photo to be like")
        columns = {bundle.vocabulary.index(word) for word in words if word in bundle.vocabulary}
        measures = [_described(bundle, word) for word in words if word not in bundle.vocabulary]
        width = (bundle.encoders[0].views or [bundle.encoders[0].width])[0]
        return cls(columns, measures + [partial(_likeness, v) for v in unit_rows(like[:, :width])])

    def of_scores(self, scores: np.ndarray) -> float:
        return math.prod(map(scores.item, self.columns))

    def of_vector(self, vector: np.ndarray) -> float:
        return math.prod(measure(vector) for measure in self.measures)


def _described(bundle: Bundle, description: str) -> Measure:
    from tagsmith.encoders.text import reads_text
    from tagsmith.tagging.zero_shot import zero_shot_steps

    keys = list(map(label_key, bundle.vocabulary))
    close = difflib.get_close_matches(label_key(description), keys)
    hint = f"did you mean {listing(close)}?" if close else f"it has {listing(keys, 20)}"
    if not reads_text(bundle.encoders[0]):
        raise TagsmithError(f"the model has no word {description!r}; {hint}")
    say(f"{description!r} is taken as a description, as the model has no such word; {hint}")
    steps = zero_shot_steps(bundle.encoders[0], [description])
    return lambda vector: run_steps(steps, vector[None]).item()


def _likeness(summary: np.ndarray, vector: np.ndarray) -> float:
    return max(float(unit_rows(vector[None, : len(summary)])[0] @ summary), 0)
