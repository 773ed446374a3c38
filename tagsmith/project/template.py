"""The files that a project is made from."""

from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from tagsmith.core.errors import TagsmithError

PIPELINE = 3
"""The version of dvc.yaml. When it rises, keep the old file in `released`, for `upgrade`."""
COPIED = (
    "dvc.yaml",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    ".dvc/config",
    ".dvc/.gitignore",
)

STAGES = '''"""The stages come with tagsmith. A script placed here overrides one."""

from tagsmith.pipeline import TEMPLATE

__path__.append(str(TEMPLATE / "stages"))
'''


def read_pipeline(root: Path) -> tuple[Any, int]:
    """A project's dvc.yaml, and its version."""
    try:
        pipeline = YAML(typ="safe").load(root / "dvc.yaml")
    except YAMLError as error:
        raise TagsmithError(f"{root / 'dvc.yaml'} is not valid YAML") from error
    variables = [entry for entry in pipeline.get("vars", []) if isinstance(entry, dict)]
    version = max((entry.get("tagsmith_pipeline", 1) for entry in variables), default=1)
    if version > PIPELINE:
        raise TagsmithError("this project was made by a later tagsmith; install that one")
    return pipeline, version


def current_pipeline(root: Path) -> Any:
    pipeline, version = read_pipeline(root)
    if version < PIPELINE:
        raise TagsmithError(
            "this project was made by an earlier tagsmith; run `tagsmith upgrade` in it, "
            "which shows what it changes"
        )
    return pipeline
