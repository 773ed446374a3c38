import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from ruamel.yaml import YAML

from tagsmith.core.manifest import Manifest

REPOSITORY = Path(__file__).parents[1]


def picture(path, seed=0, size=(48, 32), **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    coarse = np.random.default_rng(seed).integers(0, 256, (12, 16, 3), dtype=np.uint8)
    Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC).save(path, **options)
    return path


def manifest_of(labels, splits, vocabulary=None, **columns):
    ids = [f"{number}.jpg" for number in range(len(labels))]
    table = {"id": ids, "path": ids, "hash": ids, "group": range(len(ids)), "split": splits}
    table |= {"labels": labels, "ignored": [[] for _ in ids]} | columns
    return Manifest(pd.DataFrame(table), vocabulary or sorted({x for row in labels for x in row}))


def toy_problem(images=300, width=20, labels=6, seed=0, noise=0.5):
    random = np.random.default_rng(seed)
    X = random.normal(size=(images, width)).astype(np.float32)
    signal = X @ random.normal(size=(width, labels)) / np.sqrt(width)
    return X, (signal + noise * random.normal(size=signal.shape) > 0.7).astype(np.int8)


def environment(**extra):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    identity = {
        f"GIT_{role}_{field}": "tests@example.invalid"
        for role in ("AUTHOR", "COMMITTER")
        for field in ("NAME", "EMAIL")
    }
    return os.environ | {"PATH": path} | identity | {k: str(v) for k, v in extra.items()}


def run(folder, *command, status=0, **extra):
    result = subprocess.run(
        [str(word) for word in command],
        cwd=folder,
        env=environment(**extra),
        capture_output=True,
        text=True,
    )
    assert result.returncode == status, result.stdout + result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    return result


def stages_run(result):
    """The stages that did work: all but the two that always run."""
    return set(re.findall(r"Running stage '(\w+)", result.stdout)) - {"plan", "track"}


@contextlib.contextmanager
def editing_params(project):
    yaml = YAML()
    params = yaml.load(project / "params.yaml")
    yield params
    yaml.dump(params, project / "params.yaml")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextlib.contextmanager
def background(folder, *command, **extra):
    """A process that is killed, with its children, when the block ends."""
    process = subprocess.Popen(
        [str(word) for word in command],
        cwd=folder,
        env=environment(**extra),
        start_new_session=True,
    )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_until(condition, process, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert process.poll() is None, "the process ended first"
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
