"""Check the manifest with Great Expectations, and stop the pipeline if it is unsound."""

from dataclasses import asdict

from tagsmith.core.errors import TagsmithError
from tagsmith.core.files import write_json, write_text
from tagsmith.core.manifest import Manifest
from tagsmith.core.progress import say
from tagsmith.datasets.catalogue import CATALOGUE
from tagsmith.datasets.checks import checks_for
from tagsmith.datasets.validation import validate
from tagsmith.evaluation.pages import validation_page
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace) -> None:
    docs = space.report("data_docs")
    findings = validate(checks_for(Manifest.load(space.manifest), CATALOGUE.get(space.name)))
    write_text(docs / "index.html", validation_page(space.name, findings))
    for finding in findings:
        if finding.failures and not finding.gates:
            say(f"note: {finding}")
    if failed := [str(finding) for finding in findings if finding.failures and finding.gates]:
        heading = f"{space.name} failed validation (details in {docs / 'index.html'})"
        raise TagsmithError("\n  ".join([heading, *failed]))
    write_json(space.data("validation.json"), [asdict(finding) for finding in findings])


if __name__ == "__main__":
    run_stage(main)
