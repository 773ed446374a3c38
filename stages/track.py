"""Log each data set's methods to MLflow, and register the best.

With `--finished`, as `make track` runs it after a failed stage, it logs whichever methods got as
far as a bundle.
"""

import os
import sys

from tagsmith.cache.files import file_state
from tagsmith.cache.store import Store
from tagsmith.core.bundle import RECORD
from tagsmith.core.errors import plain_errors
from tagsmith.core.hashing import digest
from tagsmith.core.progress import say
from tagsmith.project.stage import HERE, real_checkout, selected_workspaces
from tagsmith.project.tracking import connected, log_all, log_finished, records_of
from tagsmith.project.workspace import Workspace

SERVER = os.environ.get("MLFLOW_TRACKING_URI")  # read now, since MLflow sets it on connecting


def main() -> None:
    spaces, logged = selected_workspaces(), Store("files", "logged")
    # Importing MLflow would take longer than all the rest of a run that has nothing to do.
    if logged.get(state_of(spaces) or "") is None:
        # A queued experiment isn't the project's model until it is applied.
        register = real_checkout() == HERE.resolve()
        with connected(real_checkout()) as tracker:
            for space in spaces:
                for line in log_all(tracker, space, register):
                    say(line)
        if state := state_of(spaces):
            logged.put([(state, b"")])
    else:
        say("MLflow has every run already.")
    for space in spaces:
        say(f"Open {space.report('pages', '.html')}, or compare the runs with `tagsmith ui`.")


def state_of(spaces: list[Workspace]) -> str | None:
    """Changes with what there is to log, and with the project's own store. A server has none."""
    store = real_checkout() / "mlflow.db"
    if SERVER or not store.exists():
        return None
    records = [record for space in spaces for record in records_of(space)]
    files = [store, *(file for record in records for file in record.artifacts)]
    files += [f for space in spaces for f in (space.best / RECORD, space.report("pages", ".html"))]
    keys = [record.key for record in records]
    return digest(keys, list(map(file_state, files)), os.environ.get("MLFLOW_EXPERIMENT_NAME"))


def main_after_a_failure() -> None:
    with connected(real_checkout()) as tracker:
        for space in selected_workspaces():
            for line in log_finished(tracker, space):
                say(line)


if __name__ == "__main__":
    with plain_errors():
        main_after_a_failure() if "--finished" in sys.argv else main()
