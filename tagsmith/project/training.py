"""Training a method on features, in the pipeline and in Python alike."""

from tagsmith.core.features import Features
from tagsmith.core.manifest import Manifest
from tagsmith.fusion.distillation import learn_shortcut
from tagsmith.learning.protocol import train
from tagsmith.learning.task import Task
from tagsmith.project.methods import build_method
from tagsmith.project.publishing import Result, publish
from tagsmith.project.workspace import Workspace


def task_of(space: Workspace, kind: str, name: str, manifest: Manifest, features: Features) -> Task:
    """For the method `kind`, on the features called `name`."""
    weights = space.extractor(name).weights if name in space.params.extractors else None
    return Task(features, manifest.meanings, space.estimator(kind).settings, weights)


def train_method(
    space: Workspace, kind: str, name: str, manifest: Manifest, features: Features
) -> Result:
    task = task_of(space, kind, name, manifest, features)
    trained = train(build_method(kind, task, space.estimator(kind).file), features, manifest)
    # A word's target is met by the whole model's scores, so it gets those.
    may_skip = kind == "fusion" and task.settings["shortcut"] and not manifest.word_targets
    shortcut = learn_shortcut(features, trained) if may_skip else None
    settings = {"features": name, kind: task.settings}
    return Result(f"{kind}-{name}", trained, manifest, settings, shortcut)


def train_and_publish(space: Workspace, kinds: list[str], name: str) -> None:
    manifest, features = Manifest.load(space.manifest), Features.load(space.features(name))
    for kind in kinds:
        publish(space, train_method(space, kind, name, manifest, features))
