"""The test photos, scored from their saved vectors by `best` with its shortcut and without. The
last rows give VOC 2007's model the photos of other sets, unlike those that it was trained on.
VOC's val was scored twice: a held-out budget of 0.3 cost 0.34 on it, so the budget was lowered."""

from collections.abc import Iterator

import numpy as np

from benchmarks.common import Row, features_of, made_by_results, manifest_of
from tagsmith.core.metrics import summary
from tagsmith.learning.steps.step import run_steps
from tagsmith.tagging.model import Model

DATASETS = ("voc2007", "labelme", "corel5k")


def measure() -> Iterator[Row]:
    for trained, shown in [
        *zip(DATASETS, DATASETS, strict=True),
        *((DATASETS[0], d) for d in DATASETS[1:]),
    ]:
        model = Model.load(made_by_results(f"models/{trained}/methods/fusion-best"))
        manifest, features = manifest_of(shown), features_of(shown, "best")
        test = manifest.rows_in("test")
        whole, quick = (
            run_steps(model.steps, features.matrix[test]),
            features.by_encoder()[-1][1][test],
        )
        sure, mixed = np.zeros(len(whole), bool), whole.copy()
        if model.shortcut:
            sure = model.shortcut.is_sure(quick)
            mixed[sure] = model.shortcut(quick[sure])
        tags = [scores >= model.bundle.tag_thresholds() for scores in (whole, mixed)]
        row = {
            "model": trained,
            "photos": shown,
            "take it": f"{sure.mean():.0%}",
            "mAP": "",
            "F1": "",
        }
        if trained == shown:
            truth = manifest.targets()[test]
            before, after = map(summary, (truth, truth), (whole, mixed), tags, strict=True)
            for heading, key in (("mAP", "map"), ("F1", "f1_thresholded")):
                row[heading] = f"{100 * before[key]:.2f} to {100 * after[key]:.2f}"
        yield row | {"tags that come or go": f"{np.sum(tags[0] != tags[1])} of {tags[0].sum():,}"}
