"""Write the data set's HTML report, and the audit of its labels."""

import pandas as pd

from tagsmith.core.bundle import Bundle
from tagsmith.core.files import read_json, write_text
from tagsmith.core.manifest import Manifest
from tagsmith.evaluation.audit import audit
from tagsmith.evaluation.report import Report
from tagsmith.labels.spreadsheet import write_csv
from tagsmith.project.corrections import protect_audit
from tagsmith.project.results import evaluations_of
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace) -> None:
    manifest = Manifest.load(space.manifest)
    evaluations = evaluations_of(space, manifest, space.params.run.methods)
    records = {method: read_json(space.metrics(method)) for method in evaluations}

    # The best of the methods that score the most images, which is fusion if it ran.
    auditor = max(
        records, key=lambda m: (len(evaluations[m].held_out), records[m]["val"].get("map", 0))
    )
    scores = evaluations[auditor].held_out
    audited = manifest.select(list(scores.index)).only("train", "val")
    suspects = audit(audited, scores.loc[audited.ids].to_numpy())
    suspects = suspects[~suspects["label"].isin(list(evaluations[auditor].bundle.withheld))]
    protect_audit(space)
    write_csv(suspects, space.report("audit", ".csv"), encoding="utf-8-sig")  # for Excel

    report = Report(
        dataset=space.name,
        images=space.images,
        best=Bundle.load(space.best).method,
        evaluations=evaluations,
        records=records,
        differences=pd.read_csv(space.report("tables") / "differences.csv"),
        rules=pd.read_parquet(space.data("rules.parquet")),
        suspects=suspects,
        audited_by=auditor,
        validation=read_json(space.data("validation.json")),
        problems=read_json(space.data("problems.json")),
    )
    write_text(space.report("pages", ".html"), report.html())


if __name__ == "__main__":
    run_stage(main)
