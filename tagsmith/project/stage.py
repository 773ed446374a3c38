"""Running a stage's `main` as `python -m stages.<stage> DATASET [NAME]`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from tagsmith.core.errors import plain_errors
from tagsmith.core.files import write_json
from tagsmith.project.params import load_params
from tagsmith.project.workspace import Workspace


def run_stage(main: Callable[..., dict[str, float] | None]) -> None:
    """A stage with a NAME has its time recorded, along with any speeds that `main` returns.

    Times are an output of their own: inside another, they would rerun all that follows it.
    """
    start = time.perf_counter()
    dataset, *name = sys.argv[1:]
    with plain_errors():
        space = Workspace(dataset, load_params())
        speeds = main(space, *name) or {}
        if name:
            seconds = round(time.perf_counter() - start, 2)
            stage = f"{Path(sys.argv[0]).stem}-{name[0]}"
            write_json(space.times(stage), {"seconds": seconds} | speeds)
