"""Embed every image with a fine-tuned network, below its output layer (Deep-CC's FT-fc7)."""

from stages.support.runner import run_stage
from stages.support.workspace import Workspace
from tagsmith.core.bundle import Bundle
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.networks.embedding import embed


def main(space: Workspace, name: str) -> None:
    manifest, network = Manifest.load(space.manifest), Bundle.load(space.bundle(f"cnn-{name}"))
    encoder = network.encoders[0].as_features(network.details["feature_width"])
    matrix = embed(encoder, manifest.paths(space.images), manifest.hashes)
    Features(matrix, manifest.hashes, [encoder]).save(space.features(f"{name}_tuned"))


if __name__ == "__main__":
    run_stage(main)
