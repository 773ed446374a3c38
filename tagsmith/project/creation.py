"""Making a git + DVC project from the repository's own pipeline."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import write_text
from tagsmith.datasets.fetching import copy_folder
from tagsmith.labels.annotations import Annotations
from tagsmith.labels.collection import collect, survey_folder
from tagsmith.labels.formats import FORMATS
from tagsmith.labels.formats.keywords import deleted_tags
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.labels.selection import Selection
from tagsmith.labels.settling import settle_deletions
from tagsmith.photos.folders import as_one, link, path_among
from tagsmith.pipeline import TEMPLATE
from tagsmith.project.template import COPIED, STAGES
from tagsmith.tracking.requirement import pythons, requirement

PYPROJECT = """[project]
name = "my-tagger"
version = "0"
requires-python = "{python}"
dependencies = [{requirement}]

[tool.uv]
package = false
"""
README = """# A tagsmith project

| command | what it does |
| --- | --- |
| `tagsmith review` | teaches words in the browser |
| `dvc repro` | trains on what `params.yaml` names; run it again after adding photos or labels |
| `tagsmith tag FOLDER --model models/{dataset}/best` | tags a folder; add `--xmp` for sidecars |
| `tagsmith ui` | compares runs in MLflow |
| `tagsmith serve` | serves the champion; `tagsmith promote` makes a challenger the champion |
| `tagsmith upgrade` | brings this project up to date, after you install a new tagsmith |

In Python, `tagsmith.Project.open(".").train()` gives the same tagger without DVC or MLflow.

Open `reports/pages/{dataset}.html` to see how well the model does, and which labels look wrong.

Commit `splits/`, `names/`, `answers/` and `corrections/`: they hold what is known of each photo.
"""


PRESETS = ("fast", "best", "max")


@dataclass(frozen=True)
class OwnImages:
    photos: Selection
    labels: Sequence[Path] = ()
    options: LabelOptions = field(default_factory=LabelOptions)
    words: Sequence[str] = ()
    preset: str = "best"
    share: bool = False
    copy_labels: bool = False
    """For labels that exist nowhere else."""

    def read(self) -> Annotations:
        with self.photos.indexed() as index:
            said = read_labels(index, self.labels, self.options, by_words=bool(self.words))
            facts = survey_folder(index.folder, [e.image for e in said.entries], quick=True)
            collection = collect(index.folder, said, synonyms={}, surveyed=facts)
            settle_deletions(collection, deleted_tags(index, facts), self.words)
        return collection.annotations


def _refuse_to_overwrite(folder: Path, photos: Iterable[Path]) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise TagsmithError(f"{folder} exists and is not empty; choose a new folder")
    for images in photos:
        if folder.resolve().is_relative_to(images.resolve()):
            raise TagsmithError(f"{folder} is inside {images}; put the project outside the photos")
    if not shutil.which("git"):
        raise TagsmithError("git is not installed, and DVC needs it")


def create_project(folder: Path, own: OwnImages | None) -> Annotations | None:
    """Return the labels as they were read. With `own` as None, make the demo.

    `folder` is new or empty, and is left empty on failure.
    """
    _refuse_to_overwrite(folder, own.photos.folders.values() if own else ())
    annotations = None
    if own:
        if own.preset not in PRESETS:
            raise TagsmithError(f"the preset is {own.preset!r}; choose fast, best or max")
        annotations = own.read()
        own = replace(own, options=_as_found(own.options, annotations))
    try:
        _fill(folder, own)
    except BaseException:
        for made in folder.glob("*"):
            shutil.rmtree(made) if made.is_dir() and not made.is_symlink() else made.unlink()
        raise
    return annotations


def _as_found(options: LabelOptions, annotations: Annotations) -> LabelOptions:
    """What was guessed is recorded, so that a file or a row added later can't change it."""
    found = {}
    if annotations.format in FORMATS:  # and not a mixture
        found["format"] = annotations.format
    if len(annotations.code_pages) == 1 and not options.encoding:
        found["encoding"] = annotations.code_pages[0]
    return options.model_copy(update=found)


def _fill(folder: Path, own: OwnImages | None) -> None:
    files = {name: (TEMPLATE / name).read_text(encoding="utf-8") for name in COPIED} | {
        "stages/__init__.py": STAGES,
        "pyproject.toml": PYPROJECT.format(python=pythons(), requirement=json.dumps(requirement())),
        "README.md": README.format(dataset="images" if own else "demo"),
    }
    for name, text in files.items():
        write_text(folder / name, text)
    _run(folder, "git", "init", "--quiet")
    yaml = YAML()
    yaml.width = 120
    params = yaml.load(TEMPLATE / "params.yaml")
    if own:
        _adopt(folder, own, params)
    yaml.dump(params, folder / "params.yaml")
    if params["shared_folders"]:
        _run(folder, sys.executable, "-m", "dvc", "add", *params["shared_folders"])
    _run(folder, "git", "add", "--all")
    # Without a name set in git this fails, and the files wait, staged, for the user's own commit.
    subprocess.run(
        ["git", "commit", "-m", "Start a tagsmith project"], cwd=folder, capture_output=True
    )


def _adopt(folder: Path, own: OwnImages, params: Any) -> None:
    """The user's files get fixed names in the project, so no path of this machine is recorded."""
    dataset: dict[str, Any] = {"source": "photos", **own.photos.settings()}
    brought, names = {}, []
    for number, labels in enumerate(dict.fromkeys(path.resolve() for path in own.labels), start=1):
        if (inner := path_among(own.photos.folders, labels)) and not own.photos.excludes(inner):
            names.append(Path("photos", inner).as_posix())
        else:
            stem = f"labels-{number}" if number > 1 else "labels"
            names.append(stem + (labels.suffix.lower() if labels.is_file() else ""))
            brought[names[-1]] = labels
    if names:
        dataset["labels"] = names if len(names) > 1 else names[0]
    if options := own.options.model_dump(exclude_none=True):
        dataset["options"] = options

    _bring_photos(folder, own, params)
    for name, source in brought.items():
        if not own.share and not own.copy_labels:
            (folder / name).symlink_to(source, target_is_directory=source.is_dir())
            _append(folder / ".gitignore", f"/{name}")
        elif source.is_file():
            shutil.copyfile(source, folder / name)
        else:
            copy_folder(source, folder / name)
            params["shared_folders"].append(name)
    if own.share and own.options.format != "keywords":
        _append(folder / ".dvcignore", "*.xmp")

    selected = {"datasets": ["images"], "extract": [own.preset], "train_fusion": [own.preset]}
    for stage, names in params["run"].items():
        names[:] = selected.get(stage, [])
    params["extractors"]["fast"]["guide"] = "siglip2-base"  # the repository's runs need no words
    params["datasets"] = {
        "images": dataset | {"synonyms": {}, "words": list(own.words), "min_count": 0}
    }


def _bring_photos(folder: Path, own: OwnImages, params: Any) -> None:
    if own.share:
        with as_one(own.photos.folders) as root:
            copy_folder(root, folder / "photos", own.photos.exclude)
        params["shared_folders"].append("photos")
    else:
        link(own.photos.folders, folder / "photos")
        _append(folder / ".gitignore", "/photos")


def _append(path: Path, line: str) -> None:
    write_text(path, f"{path.read_text(encoding='utf-8')}{line}\n")


def _run(folder: Path, *command: str) -> None:
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        raise TagsmithError(f"`{' '.join(command)}` failed: {result.stderr.strip()}")
