"""Fingerprints of what DVC can't watch by itself: code, outside files and published weights."""

from pathlib import Path
from typing import Any

from tagsmith.cache.files import per_file
from tagsmith.core.errors import TagsmithError
from tagsmith.core.hashing import digest, file_hash
from tagsmith.encoders.backbones import backbone_named
from tagsmith.labels.answers import read_answers
from tagsmith.labels.corrections import tables_in
from tagsmith.photos.walking import walk_s3
from tagsmith.project.code_hashes import code_fingerprint
from tagsmith.project.methods import METHODS
from tagsmith.project.reading import read_collection
from tagsmith.project.workspace import Workspace


def fingerprints(spaces: list[Workspace], stages: list[str]) -> dict[str, Any]:
    space, params = spaces[0], spaces[0].params
    extractors = {name: params.extractors[name] for name in params.run.extract}
    networks = {name: params.networks[name] for name in params.run.finetune}
    return {
        "code": {stage: code_fingerprint(f"stages.{stage}") for stage in stages},
        "methods": {name: _method(space, name) for name in [*METHODS, *params.run.train]},
        "device": params.device,
        "sources": {each.name: _source(each) for each in spaces},
        "labels": {each.name: _labels(each) for each in spaces},
        "extractors": {n: _weights(space, e.backbones, e.weights) for n, e in extractors.items()},
        "networks": {n: _weights(space, [e.backbone], e.weights) for n, e in networks.items()},
    }


def _method(space: Workspace, name: str) -> str:
    estimator = space.estimator(name)
    code = "tagsmith.learning.adapter" if estimator.file else METHODS.get(name, "")
    return digest(code_fingerprint(code), _hash_of(estimator.file), estimator.settings)


def _weights(space: Workspace, backbones: list[str], file: Path | None) -> str:
    if file:
        return _hash_of(space.path(file))
    return digest([backbone_named(name).source.revision for name in backbones])


def _source(space: Workspace) -> str:
    if space.in_place:
        return "in place"
    if space.s3_source:
        return digest([file.state for file in walk_s3(space.s3_source)])
    return digest(space.settings.source, space.settings.checksum, _hash_of(space.local_source))


def _labels(space: Workspace) -> str:
    """With the data set's settings, which DVC would misread where words look like numbers."""
    settings = space.settings.model_dump(mode="json")
    if space.in_place:  # only what is read counts, not every file in the folder
        return digest(settings, read_collection(space).content_hash())
    files = [*space.label_paths, *tables_in(space.corrections)]
    answers = [vars(answer) for answer in read_answers(space.answers) if not answer.source]
    return digest(settings, answers, *map(_hash_of, files))


def _hash_of(path: Path | None) -> str:
    if path is None:
        return "none"
    if not path.exists():
        raise TagsmithError(
            f"params.yaml names {path}, which does not exist; mend it or `dvc pull`"
        )
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    return digest(*map(per_file("hashes", file_hash), files))
