"""Train CM-supplement or one of its baselines from scratch."""

from stages.support.networks import train_network
from stages.support.runner import run_stage
from stages.support.workspace import Workspace
from tagsmith.networks.scratch import train_from_scratch


def main(space: Workspace, name: str) -> dict[str, float]:
    return train_network(space, name, train_from_scratch, space.params.scratch[name])


if __name__ == "__main__":
    run_stage(main)
