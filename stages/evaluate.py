"""Score every method on the test images."""

import pandas as pd

from tagsmith.core.files import write_json
from tagsmith.core.manifest import Manifest
from tagsmith.core.progress import say
from tagsmith.evaluation.curves import precision_recall
from tagsmith.evaluation.figures import paired_differences
from tagsmith.evaluation.plots import draw_precision_recall
from tagsmith.evaluation.refinement import ten_best_concepts
from tagsmith.labels.spreadsheet import write_csv
from tagsmith.project.results import evaluations_of
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace

SHOWN = ("map", "precision_at_5", "recall_at_5", "f1_at_5", "image_f1_at_5", "f1_thresholded")


def main(space: Workspace) -> None:
    evaluations = evaluations_of(space, Manifest.load(space.manifest), space.params.run.methods)
    tables, plots = space.report("tables"), space.report("plots")
    curves, shown = {}, {}
    for method, evaluation in evaluations.items():
        record, bundle = evaluation.record(), evaluation.bundle
        write_json(space.metrics(method), record)
        write_csv(evaluation.per_label(), tables / "labels" / f"{method}.csv")
        details = {key: value for key, value in bundle.details.items() if key != "curves"}
        write_json(tables / "details" / f"{method}.json", {"settings": bundle.settings} | details)
        if crf := bundle.settings.get("crf"):
            comparison = ten_best_concepts(evaluations[crf["refines"]], evaluation)
            write_json(tables / "refinement" / f"{method}.json", comparison)
        curves[method] = pd.DataFrame(
            precision_recall(evaluation.test), None, ["recall", "precision"]
        )
        write_csv(curves[method], plots / "precision_recall" / f"{method}.csv")
        shown[method] = {name: 100 * record["test"][name] for name in SHOWN if record["test"]}
    write_csv(paired_differences(evaluations), tables / "differences.csv")
    draw_precision_recall(curves, f"{space.name}, test images", plots / "precision_recall.png")
    if record["test"]:
        counting = ", counting unknown as no" if record.get("unknown_counted_as_no") else ""
        table = pd.DataFrame(shown).T.round(1).to_string()
        say(f"{space.name}, test images{counting}, in percent:\n{table}")


if __name__ == "__main__":
    run_stage(main)
