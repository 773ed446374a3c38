"""Hand over the method with the best mAP on the validation images."""

from tagsmith.core.bundle import Bundle
from tagsmith.core.files import read_json
from tagsmith.core.progress import say
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace
from tagsmith.tagging.model import Model


def main(space: Workspace) -> None:
    bundles = {name: Bundle.load(space.bundle(name)) for name in sorted(space.params.run.methods)}

    def merit(name: str) -> tuple[bool, float, bool, int]:
        """On a few validation images methods tie, and fusion is then the safest."""
        bundle = bundles[name]
        score = bundle.metrics["val"].get("map", 0)
        return not bundle.unusable, score, name.startswith("fusion"), -bundle.parameters

    best = max(bundles, key=merit)
    model, figures = Model.load(space.bundle(best)), read_json(space.metrics(best))
    metrics = {split: figures[split] for split in ("val", "test")}
    Model(model.bundle.model_copy(update={"metrics": metrics}), model.steps, model.shortcut).save(
        space.best
    )
    say(f"{best} is the best on validation images; its bundle is {space.best}")


if __name__ == "__main__":
    run_stage(main)
