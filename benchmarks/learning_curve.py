"""mAP of `best` on VOC 2007's val images, by the number of labelled training images: the mean and
the range of three nested random samples. With none, it is the zero-shot tagger. The last row gives
the labels the names c0 to c19, and sets that beside using no names."""

from collections.abc import Iterator

import numpy as np

from benchmarks.common import Row, compared, features_of, manifest_of
from tagsmith.core.metrics import mean_average_precision
from tagsmith.encoders.text import embed_words
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.learning.steps.step import run_steps
from tagsmith.tagging.zero_shot import zero_shot_steps


def measure() -> Iterator[Row]:
    manifest, features = manifest_of("voc2007"), features_of("voc2007", "best")
    X, Y, test = features.matrix, manifest.targets(), manifest.rows_in("test")
    known, names = np.flatnonzero(~test), embed_words(manifest.vocabulary)

    def trained_on(rows: np.ndarray, names: np.ndarray | None) -> float:
        fusion = FusionTagger(features.views, names).fit(X[rows], Y[rows], manifest.groups[rows])
        return 100 * fusion.score(X[test], Y[test])

    zero_shot = run_steps(zero_shot_steps(features.encoders[0], manifest.vocabulary), X[test])
    yield compared("0 images", f"{100 * mean_average_precision(Y[test], zero_shot):.1f}")
    orders = [np.random.default_rng(seed).permutation(known) for seed in range(3)]
    for size in (50, 200, 1000):
        maps = [trained_on(order[:size], names) for order in orders]
        yield compared(
            f"{size:,} images", f"{np.mean(maps):.1f} ({min(maps):.1f} to {max(maps):.1f})"
        )
    yield compared(f"all {len(known):,} images", f"{trained_on(known, names):.1f}")
    coded = trained_on(known, embed_words([f"c{label}" for label in range(len(names))]))
    nameless = trained_on(known, None)
    yield compared(
        "all, with codes for names", f"{coded:.1f}", f"{nameless:.1f}", f"{coded - nameless:+.1f}"
    )
