"""Running a DVC stage, which is the one thing that takes its project from the working folder."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from tagsmith.core.errors import plain_errors
from tagsmith.core.files import write_json
from tagsmith.project.settings import load_params
from tagsmith.project.workspace import PARAMS, Workspace

HERE = Path()


def real_checkout() -> Path:
    """Under `dvc exp run --temp` or `--queue`, stages run in a copy that is soon deleted."""
    return Path(os.environ.get("DVC_ROOT", HERE)).resolve()


def selected_workspaces() -> list[Workspace]:
    params = load_params(HERE / PARAMS)
    return [Workspace(HERE, params, name) for name in params.run.datasets]


def run_stage(main: Callable[..., dict[str, float] | None]) -> None:
    """Run `python -m stages.<stage> DATASET [NAME...]`.

    A stage with a NAME has its time recorded, along with any speeds that `main` returns. Times
    are an output of their own: inside another, they would rerun all that follows it.
    """
    start = time.perf_counter()
    dataset, *names = sys.argv[1:]
    with plain_errors():
        space = Workspace.open(HERE, dataset)
        speeds = main(space, *names) or {}
        if names:
            seconds = round(time.perf_counter() - start, 2)
            stage = "-".join([Path(sys.argv[0]).stem, *names])
            write_json(space.times(stage), {"seconds": seconds} | speeds)
