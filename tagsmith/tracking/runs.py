"""Logging runs to MLflow, each exactly once.

A run is known by a hash of its record, and counts only once it is FINISHED. So a rerun adds
nothing, a restored result is logged like a new one, and a killed attempt is replaced.
"""

import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import mlflow
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, Metric, Param, Run

from tagsmith.core.files import atomic
from tagsmith.core.hashing import file_hash
from tagsmith.tracking.record import RunRecord
from tagsmith.tracking.stores import local_store

KEY, WORDS = "tagsmith.record", "tagsmith.words"


class Tracker:
    def __init__(self, root: Path) -> None:
        self.client = MlflowClient()
        self._local_artifacts = (
            root / "mlruns" if self.client.tracking_uri == local_store(root) else None
        )
        self._runs: dict[str, tuple[str, list[Run]]] = {}

    @property
    def is_shared(self) -> bool:
        return self._local_artifacts is None

    def may_get_pictures(self, allowed: str | None) -> bool:
        """Only the project's own store, and the one server that its settings name."""
        uri = self.client.tracking_uri
        return not self.is_shared or uri.rstrip("/") == (allowed or "").rstrip("/")

    def log(self, record: RunRecord) -> tuple[Run, bool]:
        """The record's run, and whether it is new."""
        experiment, runs = self._experiment(record.dataset)
        for run in runs:
            if run.data.tags.get(KEY) == record.key:
                if run.info.status == "FINISHED":
                    self._add_words(run, record.word_metrics)
                    self._add_artifacts(run, record.artifacts)
                    return run, False
                self.client.delete_run(run.info.run_id)
        tags = {KEY: record.key, "dataset": record.dataset, "method": record.method} | record.tags
        earlier = sum(run.data.tags.get("method") == record.method for run in runs)
        name = record.method + (f" ({earlier + 1})" if earlier else "")
        now = int(time.time() * 1000)
        # Dated so that MLflow's duration is that of the stages, not of this logging.
        start = now - int(1000 * sum(v for k, v in record.times.items() if k.endswith("_seconds")))
        run = self.client.create_run(experiment, start, tags, name)
        data = Dataset(record.dataset, record.params["data_hash"], "local", "{}")
        self.client.log_inputs(run.info.run_id, [DatasetInput(data)])
        metrics = [Metric(k, v, now, 0) for k, v in (record.metrics | record.times).items()] + [
            Metric(f"epoch_{name}", value, now, int(point["epoch"]))
            for point in record.curves
            for name, value in point.items()
            if name != "epoch"
        ]
        params = [Param(name, str(value)) for name, value in flattened(record.params).items()]
        self.client.log_batch(run.info.run_id, metrics, params)
        self._add_words(run, record.word_metrics)
        self._add_artifacts(run, record.artifacts)
        self.client.set_terminated(run.info.run_id)
        return run, True

    def _add_words(self, run: Run, figures: dict[str, float]) -> None:
        """Also to a run that was logged without them, as after a failed stage."""
        if figures and WORDS not in run.data.tags:
            now = int(time.time() * 1000)
            metrics = [Metric(name, value, now, 0) for name, value in figures.items()]
            self.client.log_batch(run.info.run_id, metrics)
            self.client.set_tag(run.info.run_id, WORDS, "logged")

    def _add_artifacts(self, run: Run, paths: list[Path]) -> None:
        for path in paths:
            tag, content = f"tagsmith.file.{path.parent.name}/{path.name}", file_hash(path)
            if run.data.tags.get(tag) != content:
                self.client.log_artifact(run.info.run_id, str(path), path.parent.name)
                self.client.set_tag(run.info.run_id, tag, content)

    def _experiment(self, dataset: str) -> tuple[str, list[Run]]:
        if dataset not in self._runs:
            name = os.environ.get("MLFLOW_EXPERIMENT_NAME", dataset)
            if (experiment := self.client.get_experiment_by_name(name)) is None:
                local = self._local_artifacts
                place = (local / dataset).as_uri() if local else None
                tags = {"mlflow.experimentKind": "custom_model_development"}
                experiment = self.client.get_experiment(
                    self.client.create_experiment(name, place, tags)
                )
            elif experiment.lifecycle_stage != "active":
                self.client.restore_experiment(experiment.experiment_id)
            ours = f"tags.dataset = '{dataset}'"
            runs = self.client.search_runs([experiment.experiment_id], ours, max_results=50_000)
            self._runs[dataset] = experiment.experiment_id, list(runs)
        return self._runs[dataset]


@contextmanager
def tracker_for(root: Path) -> Iterator[Tracker]:
    """On `MLFLOW_TRACKING_URI`, or else on the store that a bare `mlflow ui` in `root` finds."""
    logging.getLogger("mlflow").setLevel(logging.ERROR)
    os.environ["MLFLOW_ENABLE_ARTIFACTS_PROGRESS_BAR"] = "false"
    with FileLock(root / "mlflow.db.lock"):
        if not os.environ.get("MLFLOW_TRACKING_URI"):
            # No connection stays open, or Windows would refuse to rename the new database.
            os.environ["MLFLOW_SQLALCHEMYSTORE_POOLCLASS"] = "NullPool"
            if not (root / "mlflow.db").exists():
                with atomic(root / "mlflow.db") as temporary:  # half a schema can't be mended
                    MlflowClient(f"sqlite:///{temporary.as_posix()}").search_experiments()
            mlflow.set_tracking_uri(local_store(root))
        yield Tracker(root)


def flattened(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in values.items():
        flat |= (
            flattened(value, f"{prefix}{name}.")
            if isinstance(value, dict)
            else {prefix + name: value}
        )
    return flat
