"""Giving a quick backbone the words of a slow one, its guide, which sees only some photos.

A linear map from the quick backbone's summary to the guide's is learned on those, without labels.
Its transpose carries any text's vector back, so the guide need never see another photo.
"""

from collections.abc import Iterable

import numpy as np

from tagsmith.cache.folder import cache_folder
from tagsmith.core.arrays import save_arrays
from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.files import atomic
from tagsmith.core.hashing import digest

GUIDE_PHOTOS = 1000
RIDGE = 0.3
STRETCH = 1.25
"""A regression draws photos toward their mean, which would make every name less sure."""


def shown_to_guide(identities: Iterable[str]) -> list[str]:
    """A random sample that renaming leaves as it is, and that more photos change little."""
    return sorted(set(identities))[:GUIDE_PHOTOS]


def bridged(own: Features, guide: Features) -> Encoder:
    """The first of `own`'s encoders, with its bridge. Both are features of the same photos."""
    X, Y = own.summaries(), guide.summaries()
    Y = Y.mean(axis=0) + STRETCH * (Y - Y.mean(axis=0))
    weights = np.linalg.solve(X.T @ X + RIDGE * np.eye(X.shape[1]), X.T @ Y)
    keys = [(features.encoders[0].key, features.device) for features in (own, guide)]
    file = cache_folder("bridges") / f"{digest(keys, own.hashes)}.safetensors"
    with atomic(file) as temporary:  # the review page may be reading it
        save_arrays({"matrix": weights.T.astype(np.float32)}, temporary)
    return own.encoders[0].model_copy(update={"guide": guide.encoders[0].backbone, "bridge": file})
