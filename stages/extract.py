"""Embed every image with pretrained backbones."""

from functools import partial

from tagsmith.core.manifest import Manifest
from tagsmith.encoders.clustered import embed_on_cluster
from tagsmith.encoders.devices import choose_device
from tagsmith.encoders.extractors import extract
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace, name: str) -> None:
    manifest, params = Manifest.load(space.manifest), space.params
    job = params.extractors[name], manifest.paths(space.images), manifest.hashes
    if params.cluster:
        on_cluster = partial(embed_on_cluster, params.cluster, space.shared_copy)
        features = extract(*job, "cpu", on_cluster)
    else:
        features = extract(*job, choose_device(params.device))
    features.save(space.features(name))


if __name__ == "__main__":
    run_stage(main)
