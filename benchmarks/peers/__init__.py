"""Alternatives to tagsmith. Each script runs in an environment of its own."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path


def run_peer(script: str, packages: Sequence[str], *arguments: object) -> str:
    """The last line that the script prints."""
    apart = [os.environ.get("UV", "uv"), "run", "--quiet", "--isolated", "--no-project"]
    apart += [f"--with={package}" for package in packages]
    command = [*apart, "python", str(Path(__file__).with_name(script)), *map(str, arguments)]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return output.rstrip().rpartition("\n")[2]
