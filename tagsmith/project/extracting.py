"""A data set's features."""

from functools import partial

from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.encoders.clustered import compute_on_cluster
from tagsmith.encoders.devices import choose_device
from tagsmith.encoders.extractors import extract
from tagsmith.photos.identity import ListedPhoto, listed_photos
from tagsmith.project.workspace import Workspace


def features_of(space: Workspace, manifest: Manifest, extractor: str) -> Features:
    photos = listed_photos(manifest.paths(space.images), manifest.renditions)
    return embedded(space, photos, extractor)


def embedded(space: Workspace, photos: list[ListedPhoto], extractor: str) -> Features:
    if cluster := space.params.cluster:
        elsewhere = partial(compute_on_cluster, cluster, space.shared_copy)
        return extract(space.extractor(extractor), photos, "cpu", elsewhere)
    return extract(space.extractor(extractor), photos, choose_device(space.params.device))
