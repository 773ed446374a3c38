"""Fine-tune a pretrained network, and take its outputs as a method."""

from tagsmith.papers.training.finetuning import finetune
from tagsmith.project.networks import train_network
from tagsmith.project.stage import run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace, name: str) -> dict[str, float]:
    return train_network(space, f"cnn-{name}", finetune, space.params.networks[name])


if __name__ == "__main__":
    run_stage(main)
