"""Where a project's runs and models are. Asking imports no MLflow."""

import os
from pathlib import Path


def local_store(root: Path) -> str:
    return f"sqlite:///{(root / 'mlflow.db').as_posix()}"


def store_of(root: Path) -> str | None:
    """`MLFLOW_TRACKING_URI`, or else the project's own store, once there is one."""
    own = local_store(root) if (root / "mlflow.db").exists() else None
    return os.environ.get("MLFLOW_TRACKING_URI") or own
