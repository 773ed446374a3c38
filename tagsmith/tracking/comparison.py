"""Whether a new model is at least as good as the champion."""

from dataclasses import dataclass

import pandas as pd

from tagsmith.core.errors import listing
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import mean_average_precision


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


def compare(new: pd.DataFrame, champion: pd.DataFrame | None, photos: Manifest) -> Verdict:
    """Both are scores by identity. They are judged by today's labels, on the champion's words."""
    if champion is None:
        return Verdict(False, "the champion's validation scores were not kept")
    if lacking := champion.columns.difference(new.columns).tolist():
        return Verdict(False, f"it lacks the champion's words {listing(lacking)}")
    common = champion.index.intersection(new.index)
    if 2 * len(common) < len(champion):
        return Verdict(False, "most of the champion's validation photos are not among its own")
    targets = pd.DataFrame(photos.assumed_targets(), photos.hashes, photos.vocabulary)
    truth, *both = (t.loc[common, champion.columns].to_numpy() for t in (targets, new, champion))
    ours, theirs = (round(100 * mean_average_precision(truth, scores), 1) for scores in both)
    return Verdict(
        ours >= theirs,
        f"its mAP is {ours} and the champion's {theirs}, "
        f"on the same {len(common):,} photos and {len(champion.columns):,} words",
    )
