"""Wrapping a bundle as a model that MLflow can serve."""

import warnings
from pathlib import Path

import mlflow
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema

from tagsmith.tracking.requirement import requirement

SCRIPT = Path(__file__).with_name("served_model.py")


def save_served_model(bundle: Path, folder: Path) -> None:
    options = [ParamSpec("top", "long", 0)]
    options += [ParamSpec(name, "double", 0.0) for name in ("precision", "recall")]
    signature = ModelSignature(Schema([ColSpec("binary", "image")]), params=ParamSchema(options))
    with warnings.catch_warnings(action="ignore"):
        mlflow.pyfunc.save_model(
            str(folder),
            python_model=str(SCRIPT),
            artifacts={"bundle": str(bundle)},
            signature=signature,
            pip_requirements=[requirement()],
        )
