"""Put a data set's files in data/<dataset>/raw."""

from tagsmith.project.downloading import download
from tagsmith.project.stage import real_checkout, run_stage
from tagsmith.project.workspace import Workspace


def main(space: Workspace) -> None:
    download(space, real_checkout())


if __name__ == "__main__":
    run_stage(main)
