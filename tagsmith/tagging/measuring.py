"""Trying a model on any labelled photos."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from tagsmith.core import metrics, trained_on
from tagsmith.core.bundle import Bundle
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.progress import progress
from tagsmith.labels.annotations import Annotations, Entry
from tagsmith.labels.image_names import ImageIndex
from tagsmith.labels.in_memory import as_files
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.labels.vocabulary import Spelling, labels_in
from tagsmith.photos.in_memory import Images, each_image
from tagsmith.photos.inventory import survey
from tagsmith.tagging.decisions import Rule
from tagsmith.tagging.measurement import Measurement
from tagsmith.tagging.scoring import Scorer
from tagsmith.tagging.trial import Trial


def labelled_folder(
    folder: Path, labels: Sequence[Path], options: LabelOptions, exclude: Sequence[str] = ()
) -> tuple[list[Any], Annotations]:
    said = read_labels(ImageIndex(folder, exclude), labels, options)
    said.entries = [entry for entry in said.entries if entry.listed]
    if not said.entries:
        raise TagsmithError(f"no photo in {folder} has labels; name a label file with --labels")
    return [str(folder / entry.image) for entry in said.entries], said


def labelled_images(
    images: Images, labels: Any, options: LabelOptions
) -> tuple[list[Any], Annotations]:
    if isinstance(images, str | os.PathLike) and not isinstance(labels, list | tuple):
        folder = Path(images).expanduser()
        with as_files(labels, folder) as files:
            return labelled_folder(folder, files, options)
    found = list(each_image(images))
    if isinstance(labels, Mapping):
        by_path = {str(path): words for path, words in labels.items()}
        found = [image for image in found if str(image) in by_path]
        labels = [by_path[str(image)] for image in found]
    if not isinstance(labels, Sequence) or len(labels) != len(found):
        raise TagsmithError(f"give a list of words for each of the {len(found)} images")
    entries = [Entry("", [words] if isinstance(words, str) else list(words)) for words in labels]
    return found, Annotations("lists", entries, unlisted=options.unlisted or "unknown")


def were_trained_on(images: Sequence[Any], *bundles: Bundle) -> np.ndarray:
    """Which of the images any of the models learned from. Only files here can be recognised."""
    seen = np.zeros(len(images), bool)
    if record := " ".join(bundle.trained_on or "" for bundle in bundles).strip():
        rows = [row for row, image in enumerate(images) if isinstance(image, str | Path)]
        identities = (facts.identity for facts in survey([images[r] for r in rows], quick=True))
        seen[rows] = trained_on.are_among(identities, record)
    return seen


def measure(scorer: Scorer, rule: Rule, images: Sequence[Any], truth: Annotations) -> Trial:
    """`truth` has an entry for each image."""
    bundle = scorer.model.bundle
    targets, only_in_labels = _targets(bundle, truth)
    if only_in_labels and not (targets == 1).any():
        raise TagsmithError(
            f"the labels ({listing(map(repr, only_in_labels))}) share no word with the model "
            f"({listing(map(repr, bundle.vocabulary))})"
        )
    names, rows, scores, skipped = [], [], [], {}
    for row, (name, outcome) in enumerate(progress(scorer.scores(images), "images", len(images))):
        if isinstance(outcome, np.ndarray):
            names.append(name)
            rows.append(row)
            scores.append(outcome)
        else:
            skipped[name] = str(outcome)
    if not rows:
        raise TagsmithError("no labelled image could be read, so there is nothing to measure")
    measured = Measurement(bundle, names, targets[rows], np.array(scores), rule.thresholds)
    seen = were_trained_on([images[row] for row in rows], bundle)
    return Trial(measured, truth, skipped, seen, only_in_labels, rule.cautions)


def _targets(bundle: Bundle, truth: Annotations) -> tuple[np.ndarray, list[str]]:
    """Photos x the bundle's words, and the labels that are none of those."""
    spelling = Spelling.among(bundle.vocabulary, bundle.places, bundle.synonyms, labels_in(truth))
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
    given = spelling.of_all(word for entry in truth.entries for word in entry.labels)
    return targets, sorted(word for word in given if word not in column)
