"""How a model differs from the champion, on the validation photos that they share."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from tagsmith.core.errors import listing
from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import Curve, labels_that_occur, unit_weights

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
class Difference:
    photos: int
    words: list[str]
    ours: np.ndarray
    theirs: np.ndarray
    """Each word's AP in percent: as measured in the first row, and then in each paired draw."""

    @classmethod
    def of(cls, new: pd.DataFrame, champion: pd.DataFrame, photos: Manifest) -> Self | None:
        """Both are scores by identity. They are judged by today's labels."""
        targets = pd.DataFrame(photos.assumed_targets(), photos.hashes, photos.vocabulary)
        rows = targets.index.intersection(new.index).intersection(champion.index)
        words = targets.columns.intersection(new.columns).intersection(champion.columns)
        truth = targets.loc[rows, words]
        if not (occurring := words[labels_that_occur(truth.to_numpy())].tolist()):
            return None
        weights = np.vstack([unit_weights(len(rows)), bootstrap_weights(len(rows))])

        def precisions(scores: pd.DataFrame) -> np.ndarray:
            pairs = ((truth[w].to_numpy(), scores.loc[rows, w].to_numpy()) for w in occurring)
            return 100 * np.stack([Curve.of(*p, weights).average_precision() for p in pairs], 1)

        return cls(len(rows), occurring, precisions(new), precisions(champion))

    @property
    def maps(self) -> tuple[float, float]:
        return round(self.ours[0].mean(), 1), round(self.theirs[0].mean(), 1)

    def __str__(self) -> str:
        ours, theirs = self.maps
        return (
            f"its mAP is {ours} and the champion's {theirs}, a difference of "
            f"{_with_interval((self.ours - self.theirs).mean(axis=1))}, "
            f"on the same {self.photos:,} photos and {len(self.words):,} words"
        )

    def by_word(self) -> list[str]:
        """A table of the words that moved most, the worst first."""
        change = self.ours - self.theirs
        moved = np.argsort(-abs(change[0]), kind="stable")[:WORDS_SHOWN]
        width = max(len("word"), *(len(self.words[k]) for k in moved))
        return [f"  {'word':{width}}     AP  champion's  difference"] + [
            f"  {self.words[k]:{width}}  {self.ours[0, k]:5.1f}  {self.theirs[0, k]:10.1f}  "
            + _with_interval(change[:, k])
            for k in sorted(moved, key=lambda k: change[0, k])
        ]


def _with_interval(change: np.ndarray) -> str:
    low, high = interval(change[1:])
    return f"{change[0]:+z.1f} (95%: {low:+z.1f} to {high:+z.1f})"


def compare(new: pd.DataFrame, champion: pd.DataFrame | None, photos: Manifest) -> Verdict:
    """Whether a new model is at least as good, on the champion's words and photos."""
    if champion is None:
        return Verdict(False, "the champion's validation scores were not kept")
    if lacking := champion.columns.difference(new.columns).tolist():
        return Verdict(False, f"it lacks the champion's words {listing(lacking)}")
    if 2 * len(champion.index.intersection(new.index)) < len(champion):
        return Verdict(False, "most of the champion's validation photos are not among its own")
    if not (difference := Difference.of(new, champion, photos)):
        return Verdict(True, "no labelled photo tells it from the champion")
    ours, theirs = difference.maps
    return Verdict(ours >= theirs, str(difference))


def describe(
    new: pd.DataFrame | None, champion: pd.DataFrame | None, photos: Manifest | None
) -> list[str]:
    """For someone who is about to replace the champion."""
    if new is None or champion is None:
        return ["They can't be compared, since one's validation scores were not kept."]
    if photos is None:
        return ["They can't be compared without the labels; run `dvc pull` or `dvc repro`."]
    lines = ["They can't be compared, since they share no labelled validation photo."]
    if difference := Difference.of(new, champion, photos):
        lines = [f"  {difference}", *difference.by_word()]
    for verb, one, other in (("lacks", champion, new), ("adds", new, champion)):
        if words := one.columns.difference(other.columns).tolist():
            lines.append(f"  It {verb} the words {listing(words, 20)}.")
    return lines
