"""Mine association rules from the training labels."""

from stages.support.runner import run_stage
from stages.support.workspace import Workspace
from tagsmith.core.manifest import Manifest
from tagsmith.core.progress import say
from tagsmith.data.spreadsheet import write_csv
from tagsmith.methods.rules import mine_rules
from tagsmith.reporting.pictures import draw_rules


def main(space: Workspace) -> None:
    train = Manifest.load(space.manifest).only("train")
    rules = mine_rules(train.targets(), train.vocabulary, **space.params.rules.model_dump())
    rules.to_parquet(space.data("rules.parquet"))
    write_csv(rules, space.report("rules", ".csv"))
    draw_rules(rules, space.report("rules", ".png"))
    say(f"{len(rules)} rules")


if __name__ == "__main__":
    run_stage(main)
