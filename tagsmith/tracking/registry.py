"""Registering the best bundle in MLflow, under the alias `champion`."""

import tempfile
import warnings
from pathlib import Path

import mlflow
from mlflow import MlflowClient
from mlflow.entities import Run

from tagsmith.core.bundle import RECORD
from tagsmith.core.files import file_hash
from tagsmith.tracking.requirement import requirement

ALIAS, BUNDLE_HASH = "champion", "tagsmith.bundle"


def register_champion(client: MlflowClient, name: str, bundle: Path, run: Run) -> str:
    """Return the model's version. A bundle that is already registered gets no new one."""
    content = file_hash(bundle / RECORD)  # the record holds the hashes of the other files
    known = client.search_model_versions(f"name = '{name}' and tags.`{BUNDLE_HASH}` = '{content}'")
    if known:
        version = known[0].version
    else:
        address = _log_model(bundle, run)
        if not client.search_registered_models(f"name = '{name}'"):
            client.create_registered_model(name)
        tags = {BUNDLE_HASH: content, "method": run.data.tags["method"]}
        version = client.create_model_version(name, address, run.info.run_id, tags).version
    client.set_registered_model_alias(name, ALIAS, version)
    return str(version)


def save_served_model(bundle: Path, folder: Path) -> None:
    from mlflow.models import ModelSignature
    from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema

    options = [ParamSpec("top", "long", 0), ParamSpec("precision", "double", 0.0)]
    signature = ModelSignature(Schema([ColSpec("binary", "image")]), params=ParamSchema(options))
    with warnings.catch_warnings(action="ignore"):
        mlflow.pyfunc.save_model(
            str(folder),
            python_model=str(Path(__file__).with_name("served_model.py")),
            artifacts={"bundle": str(bundle)},
            signature=signature,
            pip_requirements=[requirement()],
        )


def _log_model(bundle: Path, run: Run) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        save_served_model(bundle, Path(scratch, "model"))
        MlflowClient().log_artifacts(run.info.run_id, f"{scratch}/model", "model")
    return f"{run.info.artifact_uri}/model"
