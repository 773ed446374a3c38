"""Starting other programs."""

import os
import subprocess
import sys
from pathlib import Path


def own_path() -> str:
    """PATH with this environment first: DVC finds `python` there, and MLflow its servers."""
    return os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])


def git(root: Path, *arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["git", *arguments], cwd=root, capture_output=True)
