"""The two outputs of every method: its held-out scores and its bundle."""

from dataclasses import dataclass
from typing import Any

from tagsmith.core.bundle import ShortcutRecord
from tagsmith.core.manifest import Manifest
from tagsmith.core.progress import say
from tagsmith.core.scores import save_scores
from tagsmith.encoders.runtime import GraphDevice
from tagsmith.fusion.shortcut import Shortcut
from tagsmith.learning.bundling import describe
from tagsmith.learning.protocol import Trained
from tagsmith.project.workspace import Workspace
from tagsmith.tagging.model import Model


@dataclass(frozen=True)
class Result:
    method: str
    trained: Trained
    manifest: Manifest
    settings: dict[str, Any]
    shortcut: tuple[Shortcut, ShortcutRecord] | None = None

    def model(self, device: GraphDevice = "auto") -> Model:
        bundle = describe(self.method, self.trained, self.manifest, self.settings)
        shortcut, record = self.shortcut or (None, None)
        bundle = bundle.model_copy(update={"shortcut": record})
        return Model(bundle, self.trained.steps, shortcut, device)


def publish(space: Workspace, result: Result) -> None:
    method, trained, model = result.method, result.trained, result.model()
    save_scores(space.scores(method), trained.scores, trained.images.ids, model.bundle.vocabulary)
    model.save(space.bundle(method))
    if val := model.bundle.metrics["val"]:
        say(f"{method}: validation mAP {100 * val['map']:.1f}")
    if gains := trained.details.get("correlation_gains"):
        tried = ", ".join(f"{name} {100 * gain:+.1f} mAP" for name, gain in gains.items())
        say(f"label correlations used: {trained.details['choices']['correlations']} ({tried})")
    if shortcut := model.bundle.shortcut:
        say(f"{method}: about {shortcut.share:.0%} of new photos will take the shortcut")
    for word, reason in model.bundle.withheld.items():
        say(f"{word!r} is withheld from tags: {reason}")
    for word, record in model.bundle.words.items():
        if record.shortfall:
            say(f"{word!r}: {record.shortfall}")
    if trained.unusable:
        say(f"{method} is compared, but can't be handed over, since {trained.unusable}")
