"""Loading what the methods produced."""

from collections.abc import Iterable

from tagsmith.core.bundle import Bundle
from tagsmith.core.manifest import Manifest
from tagsmith.core.scores import load_scores
from tagsmith.evaluation.figures import Evaluation
from tagsmith.project.workspace import Workspace


def evaluations_of(
    space: Workspace, manifest: Manifest, methods: Iterable[str]
) -> dict[str, Evaluation]:
    return {
        name: Evaluation(Bundle.load(space.bundle(name)), manifest, load_scores(space.scores(name)))
        for name in sorted(methods)
    }
