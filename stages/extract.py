"""Embed every image with pretrained backbones."""

from stages.support.runner import run_stage
from stages.support.workspace import Workspace
from tagsmith.core.manifest import Manifest
from tagsmith.networks.devices import choose_device
from tagsmith.networks.extractors import extract


def main(space: Workspace, name: str) -> None:
    manifest, params = Manifest.load(space.manifest), space.params
    paths, device = manifest.paths(space.images), choose_device(params.device)
    extract(params.extractors[name], paths, manifest.hashes, device).save(space.features(name))


if __name__ == "__main__":
    run_stage(main)
