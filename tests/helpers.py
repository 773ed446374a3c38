import contextlib
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from ruamel.yaml import YAML
from scipy.special import expit

from benchmarks.processes import environment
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


def twins(images=3000):
    """Three pairs of labels that come together; the classifier sees one of each pair poorly."""
    random = np.random.default_rng(0)
    Y = np.repeat(random.random((images, 3)) < 0.3, 2, axis=1)
    Y = (Y ^ (random.random(Y.shape) < 0.02)).astype(np.int8)
    clarity = np.tile([3.0, 0.5], 3)
    evidence = clarity * (Y - 0.5) + random.normal(size=Y.shape)
    return expit(clarity * evidence + np.log(0.3 / 0.7)).astype(np.float32), Y
