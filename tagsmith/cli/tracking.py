"""The commands that work with MLflow."""

import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tagsmith.core.errors import TagsmithError

Dataset = Annotated[str | None, Option(help="By default, the first in run.datasets.")]
Port = Annotated[int, Option(help="The port on 127.0.0.1.")]


def ui(port: Port = 5000) -> None:
    """Compare this project's runs in MLflow."""
    if not Path("mlflow.db").exists():
        raise TagsmithError("there is no mlflow.db here; run `dvc repro` in the project first")
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"  # it would start 15 more processes
    print(f"Open http://127.0.0.1:{port}/#/experiments?workflowType=machine_learning", flush=True)
    _mlflow("ui", "--backend-store-uri", "sqlite:///mlflow.db", port=port)


def serve(port: Port = 5001, dataset: Dataset = None) -> None:
    """Serve this project's champion over HTTP, with MLflow's telemetry off."""
    from tagsmith.project.workspace import Workspace

    model = f"models:/tagsmith-{Workspace.open(Path(), dataset).name}@champion"
    _mlflow("models", "serve", "--model-uri", model, "--env-manager", "local", port=port)


def promote(
    version: Annotated[str | None, Argument(help="By default, the challenger.")] = None,
    dataset: Dataset = None,
) -> None:
    """Make a registered version the champion."""
    from tagsmith.project import tracking
    from tagsmith.project.workspace import Workspace

    print(tracking.promote(Workspace.open(Path.cwd(), dataset), version))


def _mlflow(*arguments: str, port: int) -> None:
    from mlflow.cli import cli
    from mlflow.exceptions import MlflowException

    # MLflow starts its servers from PATH.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    try:
        cli([*arguments, "--host", "127.0.0.1", "--port", str(port), "--workers", "1"], "mlflow")
    except MlflowException as error:
        raise TagsmithError(f"MLflow failed: {error.message}") from error
