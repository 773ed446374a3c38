"""The pipeline's report: one HTML page that needs no network."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from tagsmith.core.hashing import digest
from tagsmith.evaluation import examples, findings
from tagsmith.evaluation.figures import Evaluation
from tagsmith.evaluation.pages import template
from tagsmith.evaluation.plots import strongest
from tagsmith.evaluation.showing import curves_of, script_data
from tagsmith.evaluation.speed import images_per_second

SUSPECTS_SHOWN, PROBLEMS_SHOWN = 24, 10_000


@dataclass(frozen=True)
class Report:
    dataset: str
    images: Path
    best: str
    evaluations: dict[str, Evaluation]
    records: dict[str, dict[str, Any]]
    differences: pd.DataFrame
    rules: pd.DataFrame
    suspects: pd.DataFrame
    audited_by: str
    validation: list[dict[str, Any]]
    problems: list[dict[str, str]]

    def html(self) -> str:
        winner = self.evaluations[self.best]
        ranked = sorted(
            self.evaluations,
            key=lambda name: (name != self.best, -self.records[name]["val"].get("map", 0)),
        )
        models = {name: self.evaluations[name].test for name in ranked}
        gallery = examples.gallery(models, [winner.test])
        suspects = self.suspects.head(SUSPECTS_SHOWN).to_dict("records")
        changed = {
            name: examples.most_changed(models[crf["refines"]], model)
            for name, model in models.items()
            if (crf := model.bundle.settings.get("crf"))
        }
        shown = [*suspects, *(item for items in changed.values() for item in items)]
        labels, words = winner.per_label(), winner.bundle.words
        return template("report.html").render(
            report=self,
            manifest=winner.manifest,
            model=winner.test,
            models=models,
            is_tested=(is_tested := bool(winner.test.ids)),
            unknown_as_no=self.records[self.best].get("unknown_counted_as_no"),
            bundle=winner.bundle,
            words=sorted(words.items(), key=lambda item: findings.neediest_first(item[1])),
            unmeasured=findings.unmeasured(winner.bundle),
            methods=[self._method(name) for name in ranked if is_tested],
            advice=findings.advice(labels if is_tested else labels[:0]),
            rules=strongest(self.rules).to_dict("records"),
            suspects=suspects,
            changed=changed,
            problems=self.problems[:PROBLEMS_SHOWN],
            commands=self._commands(),
            curves=curves_of(models),
            data=script_data(self.images, gallery, shown),
        )

    def _method(self, name: str) -> dict[str, Any]:
        bundle = self.evaluations[name].bundle
        return self.records[name] | {
            "name": name,
            "verdict": findings.against_best(self.differences, name, self.best),
            "megabytes": bundle.megabytes,
            "speed": images_per_second(bundle),
        }

    def _commands(self) -> dict[str, str]:
        """Each runs as it is in the project's folder, or in a clone, which has no empty folders."""
        folder = f"corrections/{self.dataset}"
        copy = f"{folder}/audit-{digest(self.suspects.to_csv())[:6]}.csv"  # a new name each round
        photos = shlex.quote(self.images.as_posix())
        return {
            "tag": f"tagsmith tag {photos} --model models/{self.dataset}/best",
            "copy_audit": f"mkdir -p {folder} && cp -n reports/audit/{self.dataset}.csv {copy}",
        }
