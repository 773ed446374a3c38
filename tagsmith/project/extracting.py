"""A data set's features."""

from dataclasses import replace
from functools import partial

from tagsmith.core.encoder import Encoder
from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.encoders.bridge import bridged, shown_to_guide
from tagsmith.encoders.clustered import compute_on_cluster
from tagsmith.encoders.devices import choose_device
from tagsmith.encoders.extractors import extract
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.photos.identity import ListedPhoto, listed_photos
from tagsmith.project.workspace import Workspace


def features_of(
    space: Workspace, manifest: Manifest, extractor: str, first: Encoder | None = None
) -> Features:
    """`first` is the result of `first_encoder`, where that is at hand."""
    settings = space.extractor(extractor)
    features = embedded(space, _listed(space, manifest), settings)
    if not settings.guide:
        return features
    first = first or first_encoder(space, manifest, extractor)
    return replace(features, encoders=[first, *features.encoders[1:]])


def first_encoder(space: Workspace, manifest: Manifest, extractor: str) -> Encoder:
    """With its bridge, if it has a guide. That is learned on no test photo."""
    settings, known = space.extractor(extractor), manifest.only("train", "val")
    if not settings.guide or not len(known):
        return embedded(space, [], settings).encoders[0]
    by_identity = dict(zip(known.hashes, _listed(space, known), strict=True))
    shown = [name for name in shown_to_guide(manifest.hashes) if name in by_identity]
    photos = [by_identity[name] for name in shown or shown_to_guide(by_identity)]
    return bridged(embedded(space, photos, settings), embedded(space, photos, settings.of_guide()))


def embedded(space: Workspace, photos: list[ListedPhoto], settings: ExtractorSettings) -> Features:
    if cluster := space.params.cluster:
        elsewhere = partial(compute_on_cluster, cluster, space.shared_copy)
        return extract(settings, photos, "cpu", elsewhere)
    return extract(settings, photos, choose_device(space.params.device))


def _listed(space: Workspace, manifest: Manifest) -> list[ListedPhoto]:
    return listed_photos(manifest.paths(space.images), manifest.renditions)
