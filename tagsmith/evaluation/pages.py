"""The HTML pages. Each is one file that requests nothing."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from tagsmith.core.progress import printable
from tagsmith.evaluation.terms import MEANINGS, NAMES

THEME = Path(__file__).with_name("assets") / "theme.css"


def template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("tagsmith.evaluation", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["percent"] = lambda value, digits=1: f"{100 * value:.{digits}f}"
    environment.filters["printable"] = printable
    environment.globals.update(NAMES=NAMES, MEANINGS=MEANINGS)
    return environment.get_template(name)


def validation_page(dataset: str, findings: list[Any]) -> str:
    worst_first = sorted(findings, key=lambda finding: (not finding.failures, not finding.gates))
    return template("validation.html").render(dataset=dataset, findings=worst_first)
