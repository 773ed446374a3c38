"""Check the parameters, clear what is no longer selected, and write the fingerprints."""

import shutil
from pathlib import Path

from ruamel.yaml import YAML

from tagsmith.cache.store import per_file
from tagsmith.core.errors import TagsmithError, plain_errors
from tagsmith.core.files import atomic, digest, file_hash
from tagsmith.encoders.embedding import cache_features
from tagsmith.photos.walking import walk_s3
from tagsmith.project.fingerprints import code_fingerprint
from tagsmith.project.params import Params, load_params
from tagsmith.project.workspace import FINGERPRINTS, Workspace, real_checkout


def main(params: Params) -> None:
    spaces = [Workspace(name, params) for name in params.run.datasets]
    borrow_ignored_files(params)
    for space in spaces:
        protect_audit(space)
        prune(space)
        for name in params.run.features:
            cache_features(space.features(name))  # before DVC deletes them to extract again
    stages = YAML(typ="safe").load(Path("dvc.yaml"))["stages"]
    fingerprints = {
        "code": {
            stage: code_fingerprint(f"stages.{stage}")
            for stage, definition in stages.items()
            if "params" in definition
        },
        "sources": {space.name: source_fingerprint(space) for space in spaces},
        "labels": {space.name: labels_fingerprint(space) for space in spaces},
        "extractors": {n: hash_of(params.extractors[n].weights) for n in params.run.extract},
        "networks": {n: hash_of(params.networks[n].weights) for n in params.run.finetune},
    }
    with atomic(FINGERPRINTS) as temporary:
        YAML().dump(fingerprints, temporary)


def borrow_ignored_files(params: Params) -> None:
    """An experiment's copy of the project lacks what git ignores, such as linked photos."""
    named = [settings.weights for settings in params.extractors.values()]
    named += [settings.weights for settings in params.networks.values()]
    for name in params.run.datasets:
        named += [Workspace(name, params).local_source, params.datasets[name].labels]
    for path in filter(None, [*named, Path("corrections")]):
        if not path.exists() and ".." not in path.parts and (real_checkout() / path).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.symlink_to(real_checkout() / path)


def protect_audit(space: Workspace) -> None:
    """The audit is a stage's output, so decisions typed into it would be deleted with it."""
    if (audit := space.report("audit", ".csv")).exists():
        from tagsmith.labels.corrections import read_corrections

        if read_corrections(audit) and file_hash(audit) not in map(file_hash, space.corrections):
            raise TagsmithError(
                f"{audit} holds your decisions, but is about to be written again; "
                f"move it into the folder corrections/{space.name}/"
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


def source_fingerprint(space: Workspace) -> str:
    if space.in_place:
        return "in place"
    if space.s3_source:
        return digest([file.state for file in walk_s3(space.s3_source)])
    return digest(space.settings.source, space.settings.checksum, hash_of(space.local_source))


def labels_fingerprint(space: Workspace) -> str:
    """For a folder, only what is read counts: not sidecars, and not unlabelled images."""
    if not space.in_place:
        return digest(hash_of(space.settings.labels), *map(hash_of, space.corrections))
    from tagsmith.project.preparing import read_collection

    return read_collection(space).content_hash()


def hash_of(path: Path | None) -> str:
    if path is None:
        return "none"
    if not path.exists():
        raise TagsmithError(
            f"params.yaml names {path}, which does not exist; mend it or `dvc pull`"
        )
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    return digest(*map(per_file("hashes", file_hash), files))


if __name__ == "__main__":
    with plain_errors():
        main(load_params())
