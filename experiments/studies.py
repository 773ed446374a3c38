"""What the papers' page needs beyond the pipeline's reports. It goes under reports/papers/."""

from itertools import chain
from typing import Any

import pandas as pd

from experiments.chain_parts import chain_parts
from experiments.crf_concepts import on_the_papers_concepts
from experiments.rare_words import on_rare_words
from experiments.repeats import SEEDS, figures_of, series_of, train_all
from tagsmith.core.files import write_json
from tagsmith.labels.spreadsheet import write_csv
from tagsmith.project.workspace import Workspace


def run_studies(space: Workspace, part: dict[str, Any]) -> None:
    """`part` is the data set's entry in plans.yaml."""
    folder = space.report("papers")
    for base in space.params.run.refine_crf:
        write_json(folder / f"concepts-{base}.json", on_the_papers_concepts(space, base))
    if (ours := "cm_supplement_paper") in (trained := space.params.run.train_cm):
        alike = [name for name in trained if name.endswith("_paper")]
        write_json(folder / "rare_words.json", on_rare_words(space, ours, alike))
    if features := part.get("chain_parts"):
        write_csv(chain_parts(space, features, SEEDS), folder / "chain_parts.csv")


def run_repeats(space: Workspace, plans: dict[str, list[dict[str, Any]]]) -> None:
    """Each named plan has a table of its own, so that it can run without the others."""
    named = {name: series_of(space, plan) for name, plan in plans.items()}
    train_all(space, list(chain.from_iterable(named.values())))
    for name, every_series in named.items():
        figures = figures_of(space, chain.from_iterable(every_series))
        write_csv(pd.DataFrame(figures), space.report("papers") / "repeats" / f"{name}.csv")
