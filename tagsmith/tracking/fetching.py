"""Getting a registered model's bundle by its address. mlflow-skinny is enough for this."""

import os
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from mlflow import MlflowClient
from mlflow.artifacts import download_artifacts
from mlflow.exceptions import MlflowException

from tagsmith.cache.folder import cache_folder
from tagsmith.core.bundle import RECORD
from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import atomic
from tagsmith.core.hashing import digest
from tagsmith.tracking.stores import store_of

ADDRESS = re.compile(r"models:/(?P<name>[^/@]+)(?:@(?P<alias>[\w-]+)|/(?P<version>\d+))")


def fetch_bundle(address: str, root: Path) -> tuple[Path, str]:
    """The bundle's folder in the cache, and which version it is.

    It comes from `MLFLOW_TRACKING_URI`, or else from the store of the project at `root`.
    """
    if not (parts := ADDRESS.fullmatch(address)):
        raise TagsmithError(f"{address} is neither models:/NAME@ALIAS nor models:/NAME/VERSION")
    if not (store := store_of(root)):
        raise TagsmithError(
            "no model is registered here; run `dvc repro` in the project first, or set "
            "MLFLOW_TRACKING_URI to your team's server"
        )
    os.environ["MLFLOW_TRACKING_URI"] = store
    try:
        client, name = MlflowClient(), parts["name"]
        found = (
            client.get_model_version_by_alias(name, parts["alias"])
            if parts["alias"]
            else client.get_model_version(name, parts["version"])
        )
        folder = cache_folder("registered") / digest(found.source)
        if not folder.exists():
            _download(f"{found.source}/artifacts", folder)
    except MlflowException as error:
        raise TagsmithError(f"MLflow can't give {address}: {error.message[:300]}") from error
    return folder, f"version {found.version} of {name}"


def _download(artifacts: str, folder: Path) -> None:
    with TemporaryDirectory(dir=folder.parent) as scratch, atomic(folder) as temporary:
        download_artifacts(artifacts, dst_path=scratch)
        if not (record := next(Path(scratch).rglob(RECORD), None)):
            raise TagsmithError(f"{artifacts} holds no bundle of tagsmith's")
        record.parent.rename(temporary)
