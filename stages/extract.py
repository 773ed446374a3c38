"""Embed every image with pretrained backbones."""

from tagsmith.core.manifest import Manifest
from tagsmith.project.extracting import features_of
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace, name: str) -> None:
    features_of(space, Manifest.load(space.manifest), name).save(space.features(name))


if __name__ == "__main__":
    run_stage(main)
