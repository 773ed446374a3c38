"""Train fusion, the default tagger, on features."""

from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.core.progress import say
from tagsmith.encoders import text
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.learning.protocol import train
from tagsmith.project.publishing import publish
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace, name: str) -> None:
    manifest, features = Manifest.load(space.manifest), Features.load(space.features(name))
    settings = space.params.fusion
    fusion = FusionTagger(features.views, try_correlations=settings.correlations)
    if settings.label_names and (start := features.first_column_of(text.BACKBONE)) is not None:
        extractor = space.params.extractors[name]
        names = text.embed_words(manifest.vocabulary, extractor.weights)
        fusion.set_params(names=names, names_start=start)
    trained = train(fusion, features, manifest)

    gains = trained.details["correlation_gains"].items()
    tried = ", ".join(f"{model} {100 * gain:+.1f} mAP" for model, gain in gains) or "not tried"
    say(f"label correlations used: {trained.details['choices']['correlations']} ({tried})")
    recorded = {"features": name, "fusion": settings.model_dump()}
    publish(space, f"fusion-{name}", trained, manifest, recorded)


if __name__ == "__main__":
    run_stage(main)
