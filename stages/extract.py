"""Embed every image with pretrained backbones."""

from functools import partial

from stages.support.runner import run_stage
from stages.support.workspace import Workspace
from tagsmith.core.manifest import Manifest
from tagsmith.networks.clustered import embed_on_cluster
from tagsmith.networks.devices import choose_device
from tagsmith.networks.extractors import extract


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
