"""The report: one HTML page that needs no network."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from tagsmith.evaluation import examples, findings
from tagsmith.evaluation.figures import Evaluation
from tagsmith.evaluation.pages import template
from tagsmith.evaluation.plots import strongest
from tagsmith.evaluation.speed import images_per_second
from tagsmith.evaluation.thumbnails import thumbnails
from tagsmith.learning.estimates import LEAST_OF_EACH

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
        labels = winner.per_label()
        gallery = examples.gallery(self.evaluations)
        suspects = self.suspects.head(SUSPECTS_SHOWN).to_dict("records")
        changed = {
            name: examples.most_changed(self.evaluations[crf["refines"]], evaluation)
            for name, evaluation in self.evaluations.items()
            if (crf := evaluation.bundle.settings.get("crf"))
        }
        shown = [*gallery, *suspects, *(item for items in changed.values() for item in items)]
        return template("report.html").render(
            report=self,
            manifest=winner.manifest,
            test=self.records[self.best]["test"],
            unknown_as_no=self.records[self.best].get("unknown_counted_as_no"),
            bundle=winner.bundle,
            unmeasured=findings.unmeasured(winner.bundle),
            enough=LEAST_OF_EACH,
            methods=[self._method(name) for name in ranked if len(winner.test)],
            advice=findings.advice(labels if len(winner.test) else labels[:0]),
            labels=labels.astype(object).where(labels.notna(), None).to_dict("records"),
            rules=strongest(self.rules).to_dict("records"),
            suspects=suspects,
            changed=changed,
            problems=self.problems[:PROBLEMS_SHOWN],
            data={
                "vocabulary": winner.manifest.vocabulary,
                "gallery": gallery,
                "thumbnails": list(thumbnails(self.images, (i["image"] for i in shown)).items()),
            },
        )

    def _method(self, name: str) -> dict[str, Any]:
        evaluation, bundle = self.evaluations[name], self.evaluations[name].bundle
        return self.records[name] | {
            "name": name,
            "verdict": findings.against_best(self.differences, name, self.best),
            "megabytes": bundle.megabytes,
            "speed": images_per_second(bundle),
            "precision_recall": evaluation.precision_recall().to_numpy(),
            "reliability": findings.reliability(evaluation),
        }
