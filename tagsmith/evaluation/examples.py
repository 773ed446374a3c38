"""Choosing the images that the report shows. Their number is bounded, whatever the data set's."""

from typing import Any

import numpy as np

from tagsmith.core.metrics import UNKNOWN
from tagsmith.evaluation.figures import Evaluation

GALLERY, CHANGED = 360, 8


def gallery(evaluations: dict[str, Evaluation]) -> list[dict[str, Any]]:
    """Test images with each method's right, wrong and missed labels, as vocabulary indices."""
    first = next(iter(evaluations.values()))
    ids = first.test.ids

    def verdicts(evaluation: Evaluation, row: int) -> list[list[int]]:
        truth, given = evaluation.targets[row], evaluation.tags[row]
        kinds = (given & (truth == 1), given & (truth == 0), ~given & (truth == 1))
        ranked = np.argsort(-evaluation.scores[row], kind="stable")
        return [ranked[kind[ranked]].tolist() for kind in kinds]

    return [
        {"image": ids[row], "tags": {name: verdicts(e, row) for name, e in evaluations.items()}}
        for row in _covering_the_labels(first.targets)
    ]


def _covering_the_labels(targets: np.ndarray) -> list[int]:
    """A random sample, but with an example of as many labels as fit."""
    if not len(targets):
        return []
    order = np.random.default_rng(0).permutation(len(targets))
    true = targets[order] == 1
    examples = np.unique(true.argmax(axis=0))[:GALLERY]
    rest = np.setdiff1d(np.arange(len(order)), examples)[: GALLERY - len(examples)]
    return list(order[np.sort(np.concatenate([examples, rest]))])


def most_changed(before: Evaluation, after: Evaluation) -> list[dict[str, Any]]:
    """The test images whose probabilities a CRF moved most, with their largest moves."""
    moves = np.abs(after.scores - before.scores)
    ids, vocabulary = before.test.ids, before.manifest.vocabulary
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
