"""Log each data set's methods to MLflow, and register the best.

With `--finished`, as `make track` runs it after a failed stage, it logs whichever methods got as
far as a bundle.
"""

import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import Any

from tagsmith.core.bundle import RECORD, Bundle
from tagsmith.core.errors import TagsmithError, plain_errors
from tagsmith.core.files import read_json
from tagsmith.core.progress import say
from tagsmith.project.params import Params, load_params
from tagsmith.project.workspace import Workspace, real_checkout
from tagsmith.tracking.runs import RunRecord, Tracker, tracker_for


def main(params: Params, finished_only: bool) -> None:
    from mlflow.exceptions import MlflowException

    try:
        with tracker_for(real_checkout()) as tracker:
            for name in params.run.datasets:
                space = Workspace(name, params)
                (log_finished if finished_only else log_all)(tracker, space)
    except MlflowException as error:
        raise TagsmithError(
            f"MLflow failed: {error.message}. Check MLFLOW_TRACKING_URI; the results are safe, and "
            "the next `dvc repro` logs them"
        ) from error


def log_all(tracker: Tracker, space: Workspace) -> None:
    from tagsmith.tracking.registry import register_champion

    best, added = Bundle.load(space.best).method, 0
    for method in space.params.run.methods:
        artifacts = [
            space.report("tables") / "labels" / f"{method}.csv",
            space.report("plots") / "precision_recall.png",
            *([space.report("rules", ".png")] if method.startswith("crf") else []),
            *([space.report("pages", ".html")] if method == best else []),
        ]
        record = run_record(space, method, read_json(space.metrics(method)), artifacts)
        run, new = tracker.log(record)
        added += new
        # A queued experiment isn't the project's model until it is applied.
        if method == best and real_checkout() == Path.cwd().resolve():
            register_champion(tracker.client, f"tagsmith-{space.name}", space.best, run)
    say(f"{space.name}: {added} new runs in MLflow; the best is {best}")
    say(f"Open {space.report('pages', '.html')}, or compare the runs with `tagsmith ui`.")


def log_finished(tracker: Tracker, space: Workspace) -> None:
    from tagsmith.core.manifest import Manifest
    from tagsmith.project.results import evaluations_of

    finished = [m for m in space.params.run.methods if (space.bundle(m) / RECORD).exists()]
    if finished and space.manifest.exists():
        manifest = Manifest.load(space.manifest)
        for method, evaluation in evaluations_of(space, manifest, finished).items():
            if evaluation.bundle.data_hash == manifest.content_hash():
                _, new = tracker.log(run_record(space, method, evaluation.record(), []))
                say(f"{space.name}: {method} {'is now' if new else 'was already'} in MLflow")


def run_record(
    space: Workspace, method: str, results: dict[str, Any], artifacts: list[Path]
) -> RunRecord:
    bundle = Bundle.load(space.bundle(method))
    details = dict(bundle.details)
    curves, layers = details.pop("curves", []), details.pop("layers", {})
    figures = {name: value for name, value in details.items() if isinstance(value, int | float)}
    metrics = {f"{split}_{k}": v for split in ("val", "test") for k, v in results[split].items()}
    metrics |= {f"parameters_{layer}": count for layer, count in layers.items()}
    metrics |= figures | {"parameters": bundle.parameters, "megabytes": bundle.megabytes}
    times = {
        f"time_{stage.split('-')[0]}_{name}": value
        for stage in space.params.run.methods[method]
        if space.times(stage).exists()
        for name, value in read_json(space.times(stage)).items()
    }
    backbones = " + ".join(encoder.backbone for encoder in bundle.encoders)
    params: dict[str, Any] = {"method": method, "backbone": backbones}
    params["data_hash"] = bundle.data_hash
    params |= bundle.settings | {"tuned": {k: v for k, v in details.items() if k not in figures}}
    return RunRecord(space.name, method, params, metrics, curves, times, git_tags(), artifacts)


@cache
def git_tags() -> dict[str, str]:
    commit = subprocess.run(["git", "rev-parse", "HEAD"], capture_output=True, text=True)
    known = {"mlflow.source.git.commit": commit.stdout.strip()} if commit.returncode == 0 else {}
    return {"mlflow.source.name": "dvc repro"} | known


if __name__ == "__main__":
    with plain_errors():
        main(load_params(), finished_only="--finished" in sys.argv)
