"""Train any other method on features, such as an estimator from a file in the project."""

from tagsmith.project.stage import run_stage
from tagsmith.project.training import train_and_publish
from tagsmith.project.workspace import Workspace


def main(space: Workspace, method: str, features: str) -> None:
    train_and_publish(space, [method], features)


if __name__ == "__main__":
    run_stage(main)
