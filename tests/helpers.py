import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from ruamel.yaml import YAML
from scipy.special import expit

from benchmarks.processes import environment
from tagsmith.core.manifest import WORD_COLUMNS, Manifest
from tagsmith.encoders.backbones import BACKBONES, find_weights
from tagsmith.photos.identity import ListedPhoto, Photo

REPOSITORY = Path(__file__).parents[1]
STORED = REPOSITORY / "tests/stored"
TAGSMITH = (sys.executable, "-m", "tagsmith")


def picture(path, seed=0, size=(48, 32), **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    coarse = np.random.default_rng(seed).integers(0, 256, (12, 16, 3), dtype=np.uint8)
    Image.fromarray(coarse).resize(size, Image.Resampling.BICUBIC).save(path, **options)
    return path


def manifest_of(labels, splits, vocabulary=None, **columns):
    ids = [f"{number}.jpg" for number in range(len(labels))]
    table = {"id": ids, "path": ids, "hash": ids, "group": range(len(ids)), "split": splits}
    table |= {"labels": labels, "rest": "no"}
    table |= {name: [[] for _ in ids] for name in WORD_COLUMNS[1:]} | columns
    return Manifest(pd.DataFrame(table), vocabulary or sorted({x for row in labels for x in row}))


def toy_problem(images=300, width=20, labels=6, seed=0, noise=0.5):
    random = np.random.default_rng(seed)
    X = random.normal(size=(images, width)).astype(np.float32)
    signal = X @ random.normal(size=(width, labels)) / np.sqrt(width)
    return X, (signal + noise * random.normal(size=signal.shape) > 0.7).astype(np.int8)


def named_problem(images, labels=12, share=0.1, clarity=3):
    """X, Y and the labels' names. As with SigLIP, a name has a cosine near 0.1 with its photos."""
    random = np.random.default_rng(0)
    names = np.linalg.qr(random.normal(size=(64, labels)))[0].T.astype(np.float32)
    Y = (random.random((images, labels)) < share).astype(np.int8)
    X = clarity * Y @ names + random.normal(size=(images, 64))
    shared = np.full((images, 1), 30)
    return np.hstack([X, shared], dtype=np.float32), Y, np.pad(names, ((0, 0), (0, 1)))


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


def listed(paths):
    return [ListedPhoto(path, Photo(path).rendition) for path in paths]


def needs(program):
    if not (found := shutil.which(program)):
        pytest.skip(f"{program} is not installed")
    return found


def exiftool(*arguments):
    return run(".", needs("exiftool"), "-q", "-overwrite_original", *arguments).stdout


def use_tiny_backbone(project, weights):
    shutil.copy(weights, project)
    with editing_params(project) as params:
        params["extractors"]["best"] = {"backbones": ["test_resnet"], "weights": weights.name}


@contextlib.contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=needs("chromium"), args=quiet)


@contextlib.contextmanager
def offline_page(path):
    """The page in Chromium. It must log no error, and request nothing but itself."""
    with chromium() as browser:
        page, errors, fetched = browser.new_page(offline=True), [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(path.as_uri())
        yield page
        assert (errors, [u for u in fetched if not u.startswith("data:")]) == ([], [path.as_uri()])


def downloaded(backbone):
    from huggingface_hub import try_to_load_from_cache

    source = BACKBONES[backbone].source
    cached = try_to_load_from_cache(source.repository, "model.safetensors", revision=source.commit)
    if not isinstance(cached, str):
        pytest.skip(f"{backbone} has not been downloaded")
    return find_weights(backbone)
