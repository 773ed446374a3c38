"""`tagsmith evaluate`: one or two models, tried on a labelled folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any, Self

from tagsmith.core.errors import TagsmithError
from tagsmith.evaluation import examples
from tagsmith.evaluation.pages import template
from tagsmith.evaluation.paired import Comparison
from tagsmith.evaluation.showing import curves_of, script_data
from tagsmith.labels.options import LabelOptions
from tagsmith.tagging.decisions import Rule, quoted
from tagsmith.tagging.measuring import labelled_folder, measure, were_trained_on
from tagsmith.tagging.tagger import Tagger
from tagsmith.tagging.trial import Trial


@dataclass(frozen=True)
class Trials:
    folder: Path
    by_model: dict[str, Trial]

    @classmethod
    def run(
        cls,
        taggers: dict[str, Tagger],
        folder: Path,
        labels: Sequence[Path],
        options: LabelOptions,
        *,
        exclude: Sequence[str] = (),
        unseen: bool = False,
        precision: float | None = None,
        recall: float | None = None,
    ) -> Self:
        """With `unseen`, on the photos that no model trained on."""
        rules = [Rule.of(t.bundle, precision=precision, recall=recall) for t in taggers.values()]
        images, truth = labelled_folder(folder := folder.expanduser(), labels, options, exclude)
        if unseen:
            fresh = ~were_trained_on(images, *(tagger.bundle for tagger in taggers.values()))
            if not fresh.any():
                raise TagsmithError(f"every labelled photo in {folder} has been trained on")
            images = list(compress(images, fresh))
            truth = replace(truth, entries=list(compress(truth.entries, fresh)))
        trials = {
            name: measure(tagger.scorer_for(recall), rule, images, truth)
            for (name, tagger), rule in zip(taggers.items(), rules, strict=True)
        }
        if len({tuple(trial.skipped) for trial in trials.values()}) > 1:
            raise TagsmithError(f"photos in {folder} changed during the run; run it again")
        return cls(folder, trials)

    @cached_property
    def comparison(self) -> Comparison | None:
        models = [trial.measured for trial in self.by_model.values()]
        return Comparison.of(*models) if len(models) == 2 else None

    def warnings(self) -> list[str]:
        """What holds for one model alone starts with its name."""
        each = {name: trial.warnings() for name, trial in self.by_model.items()}
        warnings = [
            warning if all(warning in others for others in each.values()) else f"{name}: {warning}"
            for name in each
            for warning in each[name]
        ]
        if self.comparison and (words := self.comparison.left_out):
            warnings.append(f"only one model has these words: {quoted(words)}")
        return list(dict.fromkeys(warnings))

    def as_json(self) -> dict[str, Any]:
        each = [{"model": name} | trial.as_json() for name, trial in self.by_model.items()]
        return (
            {"models": each, "comparison": asdict(self.comparison)} if self.comparison else each[0]
        )

    def html(self) -> str:
        models = {name: trial.measured for name, trial in self.by_model.items()}
        gallery = examples.gallery(models, list(models.values()))
        for item in gallery:  # a report gets passed around, and should not say where the folder is
            item["image"] = Path(item["image"]).relative_to(self.folder).as_posix()
        return template("trials.html").render(
            trials=self,
            title=self.folder.resolve().name,
            models=models,
            curves=curves_of(models),
            data=script_data(self.folder, gallery),
        )
