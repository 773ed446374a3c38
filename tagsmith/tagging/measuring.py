"""A model's figures on any labelled photos."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tagsmith.core import metrics
from tagsmith.core.bundle import Bundle
from tagsmith.core.errors import TagsmithError
from tagsmith.labels.annotations import Annotations, Entry, Unlisted
from tagsmith.labels.in_memory import as_file
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.labels.vocabulary import Spelling, labels_in
from tagsmith.photos.in_memory import Images, each_image
from tagsmith.tagging.scoring import Named


def labelled_images(
    images: Images, labels: Any, unlisted: Unlisted | None
) -> tuple[list[Any], Annotations]:
    if isinstance(images, str | os.PathLike) and not isinstance(labels, list | tuple):
        folder = Path(images).expanduser()
        with as_file(labels, folder) as file:
            said = read_labels(folder, file, LabelOptions(unlisted=unlisted))
        said.entries = [entry for entry in said.entries if entry.listed]
        return [str(folder / entry.image) for entry in said.entries], said
    found = list(each_image(images))
    if isinstance(labels, Mapping):
        by_path = {str(path): words for path, words in labels.items()}
        found = [image for image in found if str(image) in by_path]
        labels = [by_path[str(image)] for image in found]
    if not isinstance(labels, Sequence) or len(labels) != len(found):
        raise TagsmithError(f"give a list of words for each of the {len(found)} images")
    entries = [Entry("", [words] if isinstance(words, str) else list(words)) for words in labels]
    return found, Annotations("lists", entries, unlisted=unlisted or "unknown")


def measure(bundle: Bundle, scored: Iterable[Named], truth: Annotations) -> dict[str, Any]:
    outcomes = list(scored)
    read = [row for row, (_, outcome) in enumerate(outcomes) if isinstance(outcome, np.ndarray)]
    if not read:
        raise TagsmithError("no labelled image could be read, so there is nothing to measure")
    scores, targets = np.array([outcomes[row][1] for row in read]), _targets(bundle, truth)[read]
    tags = scores >= bundle.tag_thresholds()
    words = metrics.by_word(targets, scores, tags)
    return (
        metrics.summary(targets, scores, tags)
        | at_target_precision(bundle, targets, scores)
        | {
            "unknown_counted_as_no": truth.are_keywords,
            "words": {bundle.vocabulary[word]: figures for word, figures in words.items()},
            "skipped": [name for name, outcome in outcomes if not isinstance(outcome, np.ndarray)],
        }
    )


def at_target_precision(
    bundle: Bundle, targets: np.ndarray, scores: np.ndarray
) -> dict[str, float]:
    if (threshold := bundle.thresholds.precision.get("0.90")) is None:
        return {}
    tags = scores >= bundle.tag_thresholds(threshold)
    strict = metrics.Counts.of(targets, tags, metrics.unit_weights(len(tags))).pooled()
    return {
        "precision_at_target_90": round(float(strict.precision[0]), 5),
        "recall_at_target_90": round(float(strict.recall[0]), 5),
    }


def _targets(bundle: Bundle, truth: Annotations) -> np.ndarray:
    spelling = Spelling.among(bundle.vocabulary, bundle.places, labels=labels_in(truth))
    column = {word: number for number, word in enumerate(bundle.vocabulary)}
    rest = 0 if truth.unlisted == "no" or truth.are_keywords else metrics.UNKNOWN
    targets = np.full((len(truth.entries), len(column)), rest, np.int8)
    for row, entry in enumerate(truth.entries):
        for value, words in (
            (metrics.UNKNOWN, entry.ignored),
            (0, entry.denied),
            (1, entry.labels),
        ):
            targets[row, [column[w] for w in map(spelling, words) if w in column]] = value
    return targets
