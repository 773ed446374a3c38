"""Check the project, record its shared folders, clear what is deselected, and fingerprint it."""

import shutil
from pathlib import Path

from ruamel.yaml import YAML

from tagsmith.core.errors import plain_errors
from tagsmith.core.files import atomic
from tagsmith.core.progress import say
from tagsmith.encoders.embedding import cache_features
from tagsmith.merging.drivers import install
from tagsmith.project.corrections import point_out_strays, protect_audit
from tagsmith.project.fingerprints import fingerprints
from tagsmith.project.stage import HERE, real_checkout, selected_workspaces
from tagsmith.project.template import current_pipeline
from tagsmith.project.workspace import FINGERPRINTS, Workspace


def main() -> None:
    stages = [name for name, stage in current_pipeline(HERE)["stages"].items() if "params" in stage]
    spaces = selected_workspaces()
    if real_checkout() == HERE.resolve():  # an experiment's copy has the folders as recorded
        install(HERE)
        update_shared_folders(spaces[0].params.shared_folders)
    for space in spaces:
        borrow_ignored_files(space)
        protect_audit(space)
        prune(space)
        for name in space.params.run.features:
            cache_features(space.features(name))  # before DVC deletes them to extract again
    point_out_strays(spaces)
    with atomic(HERE / FINGERPRINTS) as temporary:
        YAML().dump(fingerprints(spaces, stages), temporary)


def update_shared_folders(names: list[Path]) -> None:
    if names:
        from tagsmith.merging.folders import update_folders

        for news in update_folders(HERE.resolve(), names):
            say(news)


def borrow_ignored_files(space: Workspace) -> None:
    """An experiment's copy of the project lacks what git ignores, such as linked photos."""
    params = space.params
    named = [settings.weights for settings in params.extractors.values()]
    named += [settings.weights for settings in params.networks.values()]
    named += [settings.file for settings in params.estimators.values()]
    named += [space.local_source, *space.settings.label_paths, space.corrections, space.answers]
    for path in filter(None, named):
        if not path.exists() and ".." not in path.parts and (real_checkout() / path).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(real_checkout() / path)
    if not space.names.exists() and (real_checkout() / space.names).exists():
        shutil.copytree(
            real_checkout() / space.names.parent, space.names.parent, dirs_exist_ok=True
        )


def prune(space: Workspace) -> None:
    """Stages that gather depend on whole folders, where leftovers would make clones disagree."""
    selected = space.params.run.methods
    for path in space.data("scores").glob("*.parquet"):
        if path.stem not in selected:
            path.unlink()
    for path in space.bundle("").glob("*/"):
        if path.name not in selected:
            shutil.rmtree(path)


if __name__ == "__main__":
    with plain_errors():
        main()
