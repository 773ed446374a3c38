"""How a model differs from the champion, on the validation photos that they share."""

from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import Self

import numpy as np
import pandas as pd

from tagsmith.core.errors import listing
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import labels_that_occur
from tagsmith.evaluation import paired

WORDS_SHOWN = 10


@dataclass(frozen=True)
class Verdict:
    wins: bool
    reason: str


def judged_photos(manifest: Manifest) -> Manifest:
    """The validation photos. A project that has none is judged on held-out training photos."""
    photos = manifest.only("val" if manifest.rows_in("val").any() else "train")
    return photos.where(~photos.images["hash"].duplicated().to_numpy())


def by_identity(scores: pd.DataFrame, photos: Manifest) -> pd.DataFrame:
    return scores.loc[photos.ids].set_axis(pd.Index(photos.hashes, name="id"))


@dataclass(frozen=True)
class Match:
    """Two models' scores and today's labels, for the photos and words that all three have."""

    words: list[str]
    targets: np.ndarray
    champion: np.ndarray
    new: np.ndarray

    @classmethod
    def of(cls, new: pd.DataFrame, champion: pd.DataFrame, photos: Manifest) -> Self | None:
        """Both are scores by identity."""
        targets = pd.DataFrame(photos.assumed_targets(), photos.hashes, photos.vocabulary)
        rows = targets.index.intersection(new.index).intersection(champion.index)
        words = targets.columns.intersection(new.columns).intersection(champion.columns)
        words = words[labels_that_occur(targets.loc[rows, words].to_numpy())].tolist()
        tables = (table.loc[rows, words].to_numpy() for table in (targets, champion, new))
        return cls(words, *tables) if words else None

    @cached_property
    def in_map(self) -> paired.Difference:
        return paired.in_map(self.targets, self.champion, self.new)

    @property
    def maps(self) -> tuple[float, float]:
        return round(100 * self.in_map.second, 1), round(100 * self.in_map.first, 1)

    def __str__(self) -> str:
        ours, theirs = self.maps
        return (
            f"its mAP is {ours} and the champion's {theirs}, a difference of {self.in_map}, "
            f"on the same {len(self.targets):,} photos and {len(self.words):,} words"
        )

    def by_word(self) -> list[str]:
        """A table of the words that moved most, the worst first."""
        changes = paired.by_word(self.words, self.targets, self.champion, self.new)
        sizes = {word: abs(change.difference) for word, change in changes.items()}
        if not (moved := nlargest(WORDS_SHOWN, filter(sizes.get, sizes), sizes.__getitem__)):
            return []
        width = max(map(len, ["word", *moved]))
        return [f"  {'word':{width}}     AP  champion's  difference (95% interval)"] + [
            f"  {word:{width}}  {100 * change.second:5.1f}  {100 * change.first:10.1f}  {change}"
            for word, change in changes.items()
            if word in moved
        ]


def compare(new: pd.DataFrame, champion: pd.DataFrame | None, photos: Manifest) -> Verdict:
    """Whether a new model is at least as good, on the champion's words and photos."""
    if champion is None:
        return Verdict(False, "the champion's validation scores were not kept")
    if lacking := champion.columns.difference(new.columns).tolist():
        return Verdict(False, f"it lacks the champion's words {listing(lacking)}")
    if 2 * len(champion.index.intersection(new.index)) < len(champion):
        return Verdict(False, "most of the champion's validation photos are not among its own")
    if not (match := Match.of(new, champion, photos)):
        return Verdict(True, "no labelled photo tells it from the champion")
    ours, theirs = match.maps
    return Verdict(ours >= theirs, str(match))


def describe(
    new: pd.DataFrame | None, champion: pd.DataFrame | None, photos: Manifest | None
) -> list[str]:
    """For someone who is about to replace the champion."""
    if new is None or champion is None:
        return ["They can't be compared, since one's validation scores were not kept."]
    if photos is None:
        return ["They can't be compared without the labels; run `dvc pull` or `dvc repro`."]
    lines = ["They can't be compared, since they share no labelled validation photo."]
    if match := Match.of(new, champion, photos):
        lines = [f"  {match}", *match.by_word()]
    for verb, one, other in (("lacks", champion, new), ("adds", new, champion)):
        if words := one.columns.difference(other.columns).tolist():
            lines.append(f"  It {verb} the words {listing(words, 20)}.")
    return lines
