"""Train fusion, the default tagger, on features."""

from tagsmith.project.stage import run_stage
from tagsmith.project.training import train_and_publish
from tagsmith.project.workspace import Workspace


def main(space: Workspace, features: str) -> None:
    train_and_publish(space, ["fusion"], features)


if __name__ == "__main__":
    run_stage(main)
