"""Train CM-supplement or one of its baselines from scratch."""

from tagsmith.papers.cm_supplement.training import train_from_scratch
from tagsmith.project.networks import train_network
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace, name: str) -> dict[str, float]:
    return train_network(space, name, train_from_scratch, space.params.scratch[name])


if __name__ == "__main__":
    run_stage(main)
