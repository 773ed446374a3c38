"""Choosing the images that the report shows. Their number is bounded, whatever the data set's."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from tagsmith.core.metrics import UNKNOWN
from tagsmith.tagging.measurement import Measurement

GALLERY, MISTAKES, MISTAKES_A_WORD, CHANGED = 360, 240, 12, 8


def gallery(models: dict[str, Measurement], judged: Sequence[Measurement]) -> list[dict[str, Any]]:
    """Photos with each model's right, wrong and missed words. All were tried on the same photos.

    The worst mistakes of the `judged` are among them.
    """

    def verdicts(model: Measurement, row: int) -> list[list[str]]:
        truth, given = model.targets[row], model.tags[row]
        kinds = (given & (truth == 1), given & (truth == 0), ~given & (truth == 1))
        ranked = np.argsort(-model.scores[row], kind="stable")
        return [[model.bundle.vocabulary[k] for k in ranked[kind[ranked]]] for kind in kinds]

    ids = judged[0].ids
    shuffled = np.random.default_rng(0).permutation(len(ids))
    examples = shuffled[(judged[0].targets[shuffled] == 1).argmax(axis=0)] if ids else []
    mistakes = _in_turn(_worst_mistakes, judged)[:MISTAKES]
    chosen = list(dict.fromkeys([*mistakes, *examples, *shuffled[:GALLERY]]))[:GALLERY]
    return [
        {"image": ids[row], "tags": [verdicts(model, row) for model in models.values()]}
        for row in shuffled[np.isin(shuffled, chosen)]
    ]


def _worst_mistakes(model: Measurement) -> list[int]:
    """Each word's most confident ones, starting with the worst words."""
    column = {word: k for k, word in enumerate(model.bundle.vocabulary)}

    def of_word(word: str) -> list[int]:
        truth, given, p = (a[:, column[word]] for a in (model.targets, model.tags, model.scores))
        rows = np.flatnonzero((given != truth) & (truth != UNKNOWN))
        return list(rows[np.argsort(-np.abs(truth - p)[rows], kind="stable")[:MISTAKES_A_WORD]])

    return _in_turn(of_word, list(dict.fromkeys([*model.words, *column])))


def _in_turn(rows_of: Callable[[Any], list[int]], sources: Sequence[Any]) -> list[int]:
    """The first row of each source, then the second of each, and so on."""
    turns = chain.from_iterable(zip_longest(*map(rows_of, sources)))
    return list(dict.fromkeys(row for row in turns if row is not None))


def most_changed(before: Measurement, after: Measurement) -> list[dict[str, Any]]:
    """The test images whose probabilities a CRF moved most, with their largest moves."""
    moves = np.abs(after.scores - before.scores)
    ids, vocabulary = before.ids, before.bundle.vocabulary
    truth = {1: "true", 0: "false", UNKNOWN: "ignored"}
    return [
        {
            "image": ids[row],
            "moves": [
                (
                    vocabulary[k],
                    before.scores[row, k],
                    after.scores[row, k],
                    truth[before.targets[row, k]],
                )
                for k in np.argsort(-moves[row])[:3]
            ],
        }
        for row in np.argsort(-moves.sum(axis=1), kind="stable")[:CHANGED]
        if moves[row].any()
    ]
