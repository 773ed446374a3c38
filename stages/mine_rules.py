"""Mine association rules from the training labels."""

from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import UNKNOWN
from tagsmith.core.progress import say
from tagsmith.evaluation.plots import draw_rules
from tagsmith.labels.spreadsheet import write_csv
from tagsmith.papers.densenet_crf.rules import mine_rules
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace) -> None:
    train = Manifest.load(space.manifest).only("train")
    train = train.where((train.assumed_targets() != UNKNOWN).any(axis=1))
    rules = mine_rules(train.targets(), train.vocabulary, **space.params.rules.model_dump())
    rules.to_parquet(space.data("rules.parquet"))
    write_csv(rules, space.report("rules", ".csv"))
    draw_rules(rules, space.report("rules", ".png"))
    say(f"{len(rules)} rules")


if __name__ == "__main__":
    run_stage(main)
