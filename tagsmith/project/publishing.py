"""The two outputs of every method: its held-out scores and its bundle."""

from typing import Any

from tagsmith.core.manifest import Manifest
from tagsmith.core.progress import say
from tagsmith.core.scores import save_scores
from tagsmith.learning.bundling import write_bundle
from tagsmith.learning.protocol import Trained
from tagsmith.project.workspace import Workspace


def publish(
    space: Workspace, method: str, trained: Trained, manifest: Manifest, settings: dict[str, Any]
) -> None:
    save_scores(space.scores(method), trained.scores, trained.images.ids, manifest.vocabulary)
    bundle = write_bundle(space.bundle(method), method, trained, manifest, settings)
    say(f"{method}: validation mAP {100 * bundle.metrics['val']['map']:.1f}")
