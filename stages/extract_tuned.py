"""Embed every image with a fine-tuned network, below its output layer (Deep-CC's FT-fc7)."""

from tagsmith.core.bundle import Bundle
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.encoders.devices import arithmetic_of, choose_device
from tagsmith.encoders.embedding import EmbeddingCache, embed
from tagsmith.photos.identity import listed_photos
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace, name: str) -> None:
    manifest, network = Manifest.load(space.manifest), Bundle.load(space.bundle(f"cnn-{name}"))
    encoder = network.encoders[0].as_features(network.details["feature_width"])
    device = arithmetic_of(choose_device(space.params.device))
    if (
        set(manifest.renditions)
        - EmbeddingCache(encoder.run_on(device).key).get_many(manifest.renditions).keys()
    ):
        device = "cpu"  # training didn't leave them here, and the graph runs on the CPU
    matrix = embed(
        encoder.run_on(device), listed_photos(manifest.paths(space.images), manifest.renditions)
    )
    Features(matrix, manifest.renditions, [encoder], device).save(space.features(f"{name}_tuned"))


if __name__ == "__main__":
    run_stage(main)
