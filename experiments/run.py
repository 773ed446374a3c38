"""`python -m experiments.run PLAN [DATASET [NAME...]]`: run a plan from plans.yaml.

With names, only those of the data set's methods, features and repeats run.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from experiments.keeping import other_methods_kept
from experiments.studies import run_repeats, run_studies
from tagsmith.core.errors import TagsmithError, plain_errors
from tagsmith.project.workspace import PARAMS, Workspace

HERE = Path()


def main(name: str, dataset: str | None = None, *names: str) -> int:
    plan = YAML(typ="safe").load(Path(__file__).with_name("plans.yaml"))[name]
    if dataset and dataset not in plan["datasets"]:
        raise TagsmithError(f"{name} has no {dataset!r}, only {', '.join(plan['datasets'])}")
    print(f"{plan['about']}\nDownloads: {plan['downloads']}.\nTakes: {plan['takes']}.", flush=True)
    chosen = [dataset] if dataset else plan["datasets"]
    if failed := [d for d in chosen if not _run(d, narrowed(plan["datasets"][d], names))]:
        print(f"Failed: {', '.join(failed)}. The messages above say why.", file=sys.stderr)
    return bool(failed)


def narrowed(part: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    repeats = part.get("repeats", {})
    known = dict.fromkeys(name for listed in (*part["run"].values(), repeats) for name in listed)
    if unknown := [name for name in names if name not in known]:
        raise TagsmithError(f"the plan has no {unknown[0]!r} there, only {', '.join(known)}")
    lists = {stage: [n for n in listed if n in names] for stage, listed in part["run"].items()}
    chosen = {name: entries for name, entries in repeats.items() if name in names}
    return {"run": lists, "repeats": chosen} if names else part


def _run(dataset: str, part: dict[str, Any]) -> bool:
    if any(part["run"].values()):
        with _selected(dataset, part["run"]):
            space = Workspace.open(HERE)
            with other_methods_kept(space):
                if not _reproduced():
                    return False
            run_studies(space, part)
    if repeats := part.get("repeats"):
        with _selected(dataset):
            if not _reproduced("validate"):
                return False
        run_repeats(Workspace.open(HERE, dataset), repeats)
    return True


def _reproduced(*stages: str) -> bool:
    return not subprocess.run(["dvc", "repro", *stages]).returncode


@contextmanager
def _selected(dataset: str, lists: dict[str, list[str]] | None = None) -> Iterator[None]:
    yaml, file = YAML(), HERE / PARAMS
    original, params = file.read_bytes(), yaml.load(file)
    if lists:
        params["run"] = {stage: lists.get(stage, []) for stage in params["run"]}
    params["run"]["datasets"] = [dataset]
    try:
        yaml.dump(params, file)
        yield
    finally:
        file.write_bytes(original)


if __name__ == "__main__":
    with plain_errors():
        sys.exit(main(*sys.argv[1:]))
