"""Bringing a project that an earlier release made up to date."""

import difflib
import io
import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import write_text
from tagsmith.datasets.preparation import build_manifest
from tagsmith.merging.drivers import install
from tagsmith.pipeline import TEMPLATE
from tagsmith.project.encodings import with_encodings_kept
from tagsmith.project.reading import read_collection
from tagsmith.project.settings import load_params
from tagsmith.project.template import PIPELINE, read_pipeline
from tagsmith.project.tracking import rewrap_models
from tagsmith.project.workspace import PARAMS, Workspace
from tagsmith.tracking.requirement import pythons, requirement

RELEASED = Path(__file__).with_name("released")
NEW_LINES = {
    ".gitattributes": (TEMPLATE / ".gitattributes").read_text(encoding="utf-8").splitlines()[1:],
    ".gitignore": [".tagsmith-*.tmp"],
}


@dataclass(frozen=True)
class Change:
    name: str
    old: str
    new: str

    def __str__(self) -> str:
        old, new = (text.splitlines() for text in (self.old, self.new))
        return "\n".join(difflib.unified_diff(old, new, self.name, self.name, n=1, lineterm=""))


def upgrade(root: Path, dry_run: bool = False) -> Iterator[str]:
    """Yield what is done, each change before it is made. Running it again finishes a killed run."""
    params = load_params(root / PARAMS)
    _, version = read_pipeline(root)
    changes = [change for change in _changes(root, version) if change.new != change.old]
    yield from map(str, changes)
    for script in sorted(set(root.glob("stages/*.py")) - {root / "stages/__init__.py"}):
        if version < PIPELINE:
            yield f"{script} is yours and stays; compare it with those in {TEMPLATE / 'stages'}"
    if dry_run:
        return
    install(root)
    spaces = [Workspace(root, params, name) for name in params.datasets]
    if version == 1:
        for space in spaces:
            if space.name in params.run.datasets:
                yield from _take_stock(space)
    yield from rewrap_models(root, spaces)
    for change in changes:  # dvc.yaml comes last, since it says that the rest is done
        write_text(root / change.name, change.new)
    yield "Upgraded. Next: dvc repro" if changes else "The project's files are up to date."


def _changes(root: Path, version: int) -> Iterator[Change]:
    def text_of(name: str) -> str:
        return (root / name).read_text(encoding="utf-8") if (root / name).exists() else ""

    pin = json.dumps(requirement())
    project = text_of("pyproject.toml")
    if not (root / "tagsmith").is_dir():  # a clone of tagsmith is its own requirement
        pinned = re.sub(r'"tagsmith( @ |==)[^"]*"', lambda _: pin, project)
        pinned = re.sub(r'(?m)^requires-python = ".*"', f'requires-python = "{pythons()}"', pinned)
        yield Change("pyproject.toml", project, pinned)
    if version < PIPELINE:
        for name, lines in NEW_LINES.items():
            yield Change(name, text_of(name), _with_lines(text_of(name), lines))
        params = text_of(PARAMS)
        yield Change(PARAMS, params, with_encodings_kept(root, _with_new_keys(params)))
        yield Change("dvc.yaml", text_of("dvc.yaml"), _merged(text_of("dvc.yaml"), version))


def _with_lines(text: str, lines: list[str]) -> str:
    new = [line for line in lines if line not in text.splitlines()]
    return "".join(f"{line}\n" for line in [*text.splitlines(), *new])


def _with_new_keys(text: str) -> str:
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    params = yaml.load(text)
    if "train" in params["run"]:
        return text
    # As a line of its own where it can be, which leaves every other line as it was typed.
    if not params["run"].fa.flow_style():
        lines, (line, column) = text.splitlines(keepends=True), params["run"].lc.key("datasets")
        return "".join([*lines[:line], " " * column + "train: []\n", *lines[line:]])
    params["run"]["train"] = []
    yaml.dump(params, dumped := io.StringIO())
    return dumped.getvalue()


def _merged(theirs: str, version: int) -> str:
    """This release's dvc.yaml, with the user's own edits to theirs."""
    with TemporaryDirectory() as scratch:
        write_text(mine := Path(scratch, "dvc.yaml"), theirs)
        base, new = RELEASED / f"pipeline-{version}.yaml", TEMPLATE / "dvc.yaml"
        labels = ["-L", "yours", "-L", "as it was made", "-L", "this release"]
        command = ["git", "merge-file", "--stdout", *labels, *map(str, (mine, base, new))]
        merged = subprocess.run(command, capture_output=True, encoding="utf-8")
    if merged.returncode:
        clashes = re.findall(r"^<{7}.*?^>{7}.*?$", merged.stdout, re.MULTILINE | re.DOTALL)
        raise TagsmithError(
            "your edits to dvc.yaml clash with this release's, so nothing was changed. Undo them, "
            "upgrade, and make them again:\n" + ("\n".join(clashes) or merged.stderr)
        )
    return merged.stdout


def _take_stock(space: Workspace) -> Iterator[str]:
    """Note each photo's identity while its file is as it was, so that it can be followed."""
    if not space.images.exists():
        return
    collection = read_collection(space)
    build_manifest(collection, space.settings, space.ledger)
    if collection.annotations.unlisted == "unknown" and not space.settings.options.unlisted:
        yield (
            f"{space.name}: a word left off a photo is now unknown, where it was a no. If your "
            f"labels are complete, add `unlisted: no` under datasets.{space.name}.options."
        )
