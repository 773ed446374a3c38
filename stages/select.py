"""Hand over the method with the best mAP on the validation images."""

import shutil

from tagsmith.core.bundle import RECORD
from tagsmith.core.files import read_json, write_json
from tagsmith.core.progress import say
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace) -> None:
    records = {name: read_json(space.metrics(name)) for name in sorted(space.params.run.methods)}

    def merit(name: str) -> tuple[float, bool, int]:
        """On a few validation images methods tie, and fusion is then the safest."""
        return records[name]["val"]["map"], name.startswith("fusion"), -records[name]["parameters"]

    best = max(records, key=merit)
    shutil.copytree(space.bundle(best), space.best, dirs_exist_ok=True)
    metrics = {split: records[best][split] for split in ("val", "test")}
    write_json(space.best / RECORD, read_json(space.best / RECORD) | {"metrics": metrics})
    say(f"{best} is the best on validation images; its bundle is {space.best}")


if __name__ == "__main__":
    run_stage(main)
