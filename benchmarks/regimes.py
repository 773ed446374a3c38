"""From complete labels to the labels that people really have. Everything here is seeded.

`truth` and the results are photos x words, holding 1, 0 or `UNKNOWN`.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from tagsmith.core.metrics import UNKNOWN


@dataclass(frozen=True)
class Labels:
    Y: np.ndarray
    keyworded: np.ndarray
    """The photos whose unknown cells were left off a list of keywords."""


def none(truth: np.ndarray, seed: int = 0) -> Labels:
    return _keywords(np.zeros(truth.shape, bool))


def one_keyword(truth: np.ndarray, seed: int = 0) -> Labels:
    """Each photo keeps one of its words."""
    keys = _keys(truth, seed)
    return _keywords((keys == keys.max(axis=1, keepdims=True)) & (truth == 1))


def some_cells(truth: np.ndarray, seed: int = 0, share: float = 0.1) -> Labels:
    known = np.random.default_rng(seed).random(truth.shape) < share
    return Labels(np.where(known, truth, np.int8(UNKNOWN)), np.zeros(len(truth), bool))


def few_examples(truth: np.ndarray, seed: int = 0, count: int = 5) -> Labels:
    """`count` photos of each word. Pass one column for a project of one word."""
    keys = _keys(truth, seed)
    return _keywords((keys >= np.sort(keys, axis=0)[-count]) & (truth == 1))


def complete_as_keywords(truth: np.ndarray, seed: int = 0) -> Labels:
    return _keywords(truth == 1)


def interview(
    truth: np.ndarray,
    questions: Callable[[int], Iterable[int]],
    answer: Callable[[dict[int, bool]], None],
    count: int = 96,
    batch: int = 24,
) -> dict[int, bool]:
    """Answer `count` questions on one word, a batch at a time. `truth` is that word's column.

    `questions(n)` gives n rows. One that the data set is unsure of is skipped, and isn't counted.
    """
    given: dict[int, bool] = {}
    while len(given) < count:
        wanted = min(batch, count - len(given))
        rows = [int(row) for row in questions(wanted + int(np.sum(truth == UNKNOWN)))]
        answers = {
            row: bool(truth[row]) for row in [r for r in rows if truth[r] != UNKNOWN][:wanted]
        }
        if not answers:
            break
        answer(answers)
        given |= answers
    return given


def random_answers(truth: np.ndarray, seed: int = 0, count: int = 96) -> Labels:
    """`count` answers for each word, about photos picked at random."""
    keys = np.random.default_rng(seed).random(truth.shape) + (truth == UNKNOWN)
    asked = keys <= np.sort(keys, axis=0)[min(count, len(truth)) - 1]
    return Labels(np.where(asked, truth, np.int8(UNKNOWN)), np.zeros(len(truth), bool))


REGIMES: dict[str, Callable[[np.ndarray, int], Labels]] = {
    "none": none,
    "one keyword a photo": one_keyword,
    "10% of cells known": some_cells,
    "complete labels, read as `unknown`": complete_as_keywords,
}
"""Those that need no model to choose questions, and that take all words at once."""


def _keys(truth: np.ndarray, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).random(truth.shape) * (truth == 1)


def _keywords(listed: np.ndarray) -> Labels:
    return Labels(np.where(listed, np.int8(1), np.int8(UNKNOWN)), np.asarray(listed.any(axis=1)))
