"""What a project puts in MLflow. MLflow itself is imported only once there is something to do."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tagsmith.core.bundle import RECORD, Bundle
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import read_json
from tagsmith.core.programs import git
from tagsmith.project.workspace import Workspace
from tagsmith.tracking.record import RunRecord, word_metrics
from tagsmith.tracking.stores import store_of

if TYPE_CHECKING:
    from tagsmith.tracking.runs import Tracker

MAIN_BRANCHES = ("main", "master")


@contextmanager
def mlflow_errors(advice: str = "") -> Iterator[None]:
    from mlflow.exceptions import MlflowException
    from sqlalchemy.exc import DBAPIError

    try:
        yield
    except (MlflowException, DBAPIError) as error:
        raise TagsmithError(
            f"MLflow failed: {' '.join(str(error).split())[:300]}. Check MLFLOW_TRACKING_URI and "
            f"the disk{advice}"
        ) from error


@contextmanager
def connected(home: Path) -> Iterator[Tracker]:
    from tagsmith.tracking.runs import tracker_for

    advice = "; the results are safe, and the next run logs them"
    with mlflow_errors(advice), tracker_for(home) as tracker:
        yield tracker


def records_of(space: Workspace) -> list[RunRecord]:
    """Without the report, which holds pictures."""
    return [_full_record(space, method) for method in space.params.run.methods]


def _full_record(space: Workspace, method: str) -> RunRecord:
    words = space.report("tables") / "labels" / f"{method}.csv"
    artifacts = [words, space.report("plots") / "precision_recall.png"]
    artifacts += [space.report("rules", ".png")] if method.startswith("crf") else []
    record = _run_record(space, method, read_json(space.metrics(method)))
    return replace(record, artifacts=artifacts, word_metrics=word_metrics(words))


def log_all(tracker: Tracker, space: Workspace, register: bool) -> Iterator[str]:
    from tagsmith.tracking.registry import Registry

    best = Bundle.load(space.best)
    with_report = tracker.may_get_pictures(space.params.mlflow.pictures_to)
    added = 0
    for record in records_of(space):
        if record.method == best.method and with_report:
            record.artifacts.append(space.report("pages", ".html"))
        run, new = tracker.log(record)
        added += new
        if record.method == best.method and register and not best.unusable:
            registry = Registry(tracker.client, space.name)
            held = _off_main(space.root) if tracker.is_shared else ""
            yield registry.enter(space.best, run, *_validation_scores(space, best.method), held)
    yield f"{space.name}: {added} new runs in MLflow; the best is {best.method}"
    if not with_report:
        yield (
            "The report holds copies of your photos, so it was not sent to MLFLOW_TRACKING_URI. "
            "To send it, set mlflow.pictures_to in params.yaml to that address."
        )


def _off_main(root: Path) -> str:
    """Others serve a shared champion, so work that has not been merged must not replace it."""
    branch = git(root, "branch", "--show-current").stdout.decode().strip()
    return "" if branch in MAIN_BRANCHES else f"it was not trained on {' or '.join(MAIN_BRANCHES)}"


def log_finished(tracker: Tracker, space: Workspace) -> Iterator[str]:
    """Whichever methods got as far as a bundle."""
    from tagsmith.core.manifest import Manifest
    from tagsmith.project.results import evaluations_of

    finished = [m for m in space.params.run.methods if (space.bundle(m) / RECORD).exists()]
    if finished and space.manifest.exists():
        manifest = Manifest.load(space.manifest)
        for method, evaluation in evaluations_of(space, manifest, finished).items():
            if evaluation.bundle.data_hash == manifest.content_hash():
                _, new = tracker.log(_run_record(space, method, evaluation.record()))
                yield f"{space.name}: {method} {'is now' if new else 'was already'} in MLflow"


def promote(space: Workspace, number: str | None, back: bool, dry_run: bool) -> list[str]:
    """By default, the version of the project's own best bundle."""
    from tagsmith.core.manifest import Manifest
    from tagsmith.tracking.comparison import judged_photos
    from tagsmith.tracking.registry import Registry

    if not store_of(space.root):
        raise TagsmithError("no model is registered yet; run `dvc repro` first")
    photos = judged_photos(Manifest.load(space.manifest)) if space.manifest.exists() else None
    with connected(space.root) as tracker:
        registry = Registry(tracker.client, space.name)
        if back or number:
            version = registry.numbered(number) if number else registry.predecessor()
        elif (space.best / RECORD).exists() and (own := registry.version_of(space.best)):
            version = own
        else:
            raise TagsmithError(f"{space.best} is not registered; run `dvc repro` first")
        lines = registry.against_champion(version, photos)
        if dry_run:
            return lines or [f"Version {version.version} is the champion already."]
        return [*lines, registry.go_back() if back else registry.promote(version)]


def withdraw(space: Workspace) -> None:
    from tagsmith.tracking.registry import Registry

    with connected(space.root) as tracker:
        Registry(tracker.client, space.name).withdraw(space.best)


def rewrap_models(root: Path, spaces: list[Workspace]) -> Iterator[str]:
    """Keep registered models serving, and the latest ready to be compared with its successor."""
    if not store_of(root):
        return
    from tagsmith.photos.inventory import survey
    from tagsmith.tracking.registry import VERDICT, Registry

    with connected(root) as tracker:
        for space in spaces:
            registry = Registry(tracker.client, space.name)
            for version in registry.rewrap():
                yield f"Version {version} of {registry.name} now carries its own code."
            if (space.best / RECORD).exists() and space.manifest.exists():
                latest, method = registry.version_of(space.best), Bundle.load(space.best).method
                if latest and VERDICT not in latest.tags and space.scores(method).exists():
                    scores, photos = _validation_scores(space, method)
                    # That manifest knows the photos by their files' hashes.
                    identities = [facts.identity for facts in survey(photos.paths(space.images))]
                    scores = scores.set_axis(identities).drop("", errors="ignore")
                    registry.keep_scores(latest, scores[~scores.index.duplicated()])


def _validation_scores(space: Workspace, method: str) -> tuple[Any, Any]:
    """By identity, and the photos that they are of."""
    from tagsmith.core.manifest import Manifest
    from tagsmith.core.scores import load_scores
    from tagsmith.tracking.comparison import by_identity, judged_photos

    photos = judged_photos(Manifest.load(space.manifest))
    return by_identity(load_scores(space.scores(method)), photos), photos


def _run_record(space: Workspace, method: str, results: dict[str, Any]) -> RunRecord:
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
    params["unknown_counted_as_no"] = results.get("unknown_counted_as_no", False)
    params["data_hash"] = bundle.data_hash
    params |= bundle.settings | {"tuned": {k: v for k, v in details.items() if k not in figures}}
    return RunRecord(space.name, method, params, metrics, curves, times, _git_tags(space.root))


@cache
def _git_tags(root: Path) -> dict[str, str]:
    commit = git(root, "rev-parse", "--verify", "HEAD").stdout.decode().strip()
    known = {"mlflow.source.git.commit": commit} if commit else {}
    return {"mlflow.source.name": "dvc repro"} | known
