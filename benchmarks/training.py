"""Corel5k from JPEG files and a table to a finished model, with mAP on its test images. tagsmith's
time is `init` and the whole of `dvc repro` with an empty cache, evaluation, report and MLflow
included. fastai's is its multi-label recipe alone: resnet18 at 224 pixels, `aug_transforms` and
`fine_tune(4, 3e-2)`, in an environment of its own. The weights are already downloaded.
One run each."""

import tempfile
from collections.abc import Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from benchmarks.common import RESULTS, Row, command_cost, compared, hardware, manifest_of
from benchmarks.peers import run_peer
from tagsmith.core.files import read_json, write_json
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import mean_average_precision

PHOTOS = Path("data/corel5k/raw")
FASTAI_RUN = RESULTS / "fastai-run.json"


def measure() -> Iterator[Row]:
    manifest = manifest_of("corel5k")
    ours, theirs = _tagsmith(manifest), _fastai(manifest)
    mine, other = ours["seconds"] / 60, theirs["seconds"] / 60
    yield compared("`fast`, time", f"{mine:.1f} min", f"{other:.1f} min", f"{other / mine:.1f}x")
    a, b = 100 * ours["map"], 100 * theirs["map"]
    yield compared("`fast`, mAP", f"{a:.1f}", f"{b:.1f}", f"{a - b:+.1f}")


def _tagsmith(manifest: Manifest) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        project, labels = Path(scratch, "project"), Path(scratch, "tags.csv")
        tags = manifest.images["labels"].map("; ".join)
        manifest.images[["path", "split"]].assign(tags=tags).to_csv(labels, index=False)
        cost = partial(command_cost, TAGSMITH_CACHE=Path(scratch, "cache"))
        options = ("--images", PHOTOS, "--labels", labels, "--preset", "fast")
        steps = cost("tagsmith", "init", project, *options), cost("dvc", "repro", folder=project)
        figures = read_json(project / "reports/metrics/images/fusion-fast.json")["test"]
    return {"seconds": sum(step.seconds for step in steps), "map": figures["map"]}


def _fastai(manifest: Manifest) -> dict[str, float]:
    """It takes so long that its result is kept for as long as the hardware is the same."""
    if FASTAI_RUN.exists() and (kept := read_json(FASTAI_RUN)).pop("hardware") == hardware():
        return kept
    learnt = set(manifest.only("train").images["labels"].explode())  # fastai refuses any other
    table = pd.DataFrame(
        {
            "path": manifest.paths(PHOTOS.absolute()),
            "labels": ["|".join(learnt.intersection(row)) for row in manifest.images["labels"]],
            "is_valid": manifest.rows_in("val"),
        }
    )
    tested = manifest.rows_in("test")
    with tempfile.TemporaryDirectory() as scratch:
        train, test, scores = (Path(scratch, f"{name}.csv") for name in ("train", "test", "scores"))
        table[~tested].to_csv(train, index=False)
        table.loc[tested, ["path"]].to_csv(test, index=False)
        packages = ["fastai", "timm", f"torch=={version('torch')}"]
        seconds = float(run_peer("fastai_recipe.py", packages, train, test, scores))
        predicted = pd.read_csv(scores).reindex(columns=manifest.vocabulary, fill_value=0)
    targets = manifest.only("test").targets()
    run = {"seconds": seconds, "map": mean_average_precision(targets, predicted.to_numpy())}
    write_json(FASTAI_RUN, run | {"hardware": hardware()})
    return run
