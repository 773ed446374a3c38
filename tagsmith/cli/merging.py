"""The command that finishes a git merge."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option

from tagsmith.core.errors import TagsmithError
from tagsmith.core.progress import say


def merge(
    keep: Annotated[
        Literal["ours", "theirs"] | None,
        Option(help="Whose change stands, where both changed the same thing."),
    ] = None,
) -> None:
    """After `git merge` or `git pull`: settle any conflicts, and run the pipeline."""
    from tagsmith.core.programs import own_path
    from tagsmith.merging.drivers import settle

    if not Path("dvc.yaml").exists():
        raise TagsmithError("there is no dvc.yaml here; run this in the project's folder")
    for news in settle(Path.cwd(), keep):
        say(news)
    repro = [sys.executable, "-m", "dvc", "repro"]
    if subprocess.run(repro, env=os.environ | {"PATH": own_path()}).returncode:
        raise Exit(1)
    say("Next: dvc push && git add --all && git commit")
