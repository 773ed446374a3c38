"""Wrapping a bundle as a model that MLflow can serve on any machine.

It carries tagsmith's code, so it asks only for published packages, and runs as it did when it was
registered.
"""

import re
import tomllib
import warnings
from importlib.metadata import version
from pathlib import Path

import mlflow
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, ParamSchema, ParamSpec, Schema

from tagsmith.pipeline import TEMPLATE

SCRIPT = Path(__file__).with_name("served_model.py")
PACKAGE = Path(__file__).parents[1]
FOR_MLFLOW = ("mlflow-skinny", "pandas")


def save_served_model(bundle: Path, folder: Path) -> None:
    options = [ParamSpec("top", "long", 0)]
    options += [ParamSpec(name, "double", 0.0) for name in ("precision", "recall")]
    signature = ModelSignature(Schema([ColSpec("binary", "image")]), params=ParamSchema(options))
    with warnings.catch_warnings(action="ignore"):
        mlflow.pyfunc.save_model(
            str(folder),
            python_model=str(SCRIPT),
            code_paths=[str(PACKAGE)],
            artifacts={"bundle": str(bundle)},
            signature=signature,
            pip_requirements=_requirements(),
        )


def _requirements() -> list[str]:
    """Those of the small install with every decoder, at the versions that are installed here."""
    lite = tomllib.loads((TEMPLATE / "lite/pyproject.toml").read_text(encoding="utf-8"))
    lines = lite["project"]["dependencies"] + lite["project"]["optional-dependencies"]["jxl"]
    names = [re.split("[<=>]", line)[0] for line in lines]
    return [f"{name}=={version(name)}" for name in (*FOR_MLFLOW, *names)]
