import os
import shutil
from pathlib import Path

import pytest
from helpers import use_tiny_backbone
from hypothesis import HealthCheck, settings

import tagsmith
from benchmarks.processes import background, free_port, listening, wait_until
from tagsmith.core import progress

# Two test processes share two cores, where spinning thread pools would starve each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
for inherited in ("DVC_ROOT", "MLFLOW_TRACKING_URI", "MLFLOW_EXPERIMENT_NAME"):
    os.environ.pop(inherited, None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # it would hide __pycache__ rerunning stages

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    max_examples=40,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["TAGSMITH_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def not_hushed():
    """A worker's function hushes its process, which in a test is this one."""
    yield
    progress._hushed.clear()


@pytest.fixture(scope="session")
def tiny_weights(tmp_path_factory):
    """Random weights for timm's smallest ResNet, so that no test needs a download."""
    import timm
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("weights") / "tiny.safetensors"
    save_file(timm.create_model("test_resnet", zero_init_last=False).state_dict(), path)
    return path


@pytest.fixture(scope="session")
def scenes(tmp_path_factory):
    from tagsmith.datasets.demo import draw_demo

    folder = tmp_path_factory.mktemp("scenes")
    draw_demo(folder, scenes=60)
    return folder


@pytest.fixture(scope="session")
def real_data():
    """Finds real files: a data set under TAGSMITH_DATA, or label files beside that folder."""

    def find(name):
        folder = os.environ.get("TAGSMITH_DATA")
        if not folder or not (path := Path(folder, name)).exists():
            pytest.skip(f"{name} is not under TAGSMITH_DATA")
        return path.resolve()

    return find


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    """A client of an S3 server on loopback, which this process and its children are pointed at."""
    import boto3

    os.environ.pop("AWS_PROFILE", None)
    os.environ.update(
        AWS_ENDPOINT_URL=f"http://127.0.0.1:{(port := free_port())}",
        AWS_ACCESS_KEY_ID="test",
        AWS_SECRET_ACCESS_KEY="test",
        AWS_DEFAULT_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )
    command = ("moto_server", "-H", "127.0.0.1", "-p", port)
    with background(tmp_path_factory.mktemp("s3"), *command) as server:
        wait_until(lambda: listening(port), server)
        yield boto3.client("s3")


@pytest.fixture
def make_project(tmp_path, scenes, tiny_weights):
    """A project on a copy of the scenes, at `tmp_path/photos`, with a backbone that is tiny."""
    photos = shutil.copytree(scenes, tmp_path / "photos")
    (photos / "labels.csv").rename(tmp_path / "tags.csv")

    def make(labels=tmp_path / "tags.csv", name="project", **options):
        project = tagsmith.Project.create(tmp_path / name, photos, labels, **options)
        use_tiny_backbone(project.folder, tiny_weights)
        return project

    return make
