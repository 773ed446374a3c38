"""Fine-tune a pretrained network, and take its outputs as a method."""

from stages.support.networks import train_network
from stages.support.runner import run_stage
from stages.support.workspace import Workspace
from tagsmith.networks.finetuning import finetune


def main(space: Workspace, name: str) -> dict[str, float]:
    return train_network(space, f"cnn-{name}", finetune, space.params.networks[name])


if __name__ == "__main__":
    run_stage(main)
