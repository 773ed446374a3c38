"""The commands that compare, promote and serve models."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import printable

Dataset = Annotated[str | None, Option(help="By default, the first in run.datasets.")]


def ui(port: Annotated[int, Option(help="The port on 127.0.0.1.")] = 5000) -> None:
    """Compare this project's runs in MLflow."""
    from mlflow.cli import cli

    from tagsmith.core.programs import own_path
    from tagsmith.project.tracking import mlflow_errors
    from tagsmith.tracking.addresses import runs_pages
    from tagsmith.tracking.stores import store_of

    if not (store := store_of(Path.cwd())):
        raise TagsmithError("there is no mlflow.db here; run `dvc repro` in the project first")
    is_server = store.startswith(("http://", "https://"))
    with mlflow_errors():
        for name, page in runs_pages(store).items():
            site = store.rstrip("/") if is_server else f"http://127.0.0.1:{port}"
            print(f"Open {site}/{page} for {name}", flush=True)
        if not is_server:
            # Its jobs would start 15 more processes.
            os.environ.update(PATH=own_path(), MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false")
            place = ["--host", "127.0.0.1", "--port", str(port)]
            cli(["ui", "--backend-store-uri", store, *place, "--workers", "1"], "mlflow")


def serve(
    model: Annotated[
        str | None,
        Option(help="A bundle, or models:/NAME@ALIAS. By default, this project's champion."),
    ] = None,
    host: Annotated[str, Option(help="0.0.0.0 lets in other machines, unchecked.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 5001,
    dataset: Dataset = None,
) -> None:
    """Serve a model over HTTP."""
    from tagsmith.tagging import server
    from tagsmith.tagging.tagger import Tagger

    bundle, name = Path(model := model or _champion(dataset)), model
    if model.startswith("models:"):
        from tagsmith.tracking.fetching import fetch_bundle

        bundle, name = fetch_bundle(model, Path.cwd())
    tagger = Tagger.load(bundle)
    server.serve(tagger, host, port, lambda at: print(f"Serving {name} at {at}", flush=True))


def _champion(dataset: str | None) -> str:
    if not dataset:
        if not Path("params.yaml").exists():
            raise TagsmithError("this is no project; give --model a bundle or models:/NAME@ALIAS")
        from tagsmith.project.workspace import Workspace

        dataset = Workspace.open(Path()).name
    return f"models:/tagsmith-{dataset}@champion"


def promote(
    version: Annotated[
        str | None, Argument(help="By default, that of the model which was last trained here.")
    ] = None,
    back: Annotated[bool, Option("--back", help="Return to the champion before.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only show the difference.")] = False,
    dataset: Dataset = None,
) -> None:
    """Make a registered version the champion, and show how the two differ."""
    from tagsmith.project import tracking
    from tagsmith.project.workspace import Workspace

    if back and version:
        raise TagsmithError("give a version or --back, not both")
    for line in tracking.promote(Workspace.open(Path.cwd(), dataset), version, back, dry_run):
        print(printable(line))
