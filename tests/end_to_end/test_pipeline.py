"""The whole pipeline under real DVC and MLflow, with every method on a tiny backbone."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import REPOSITORY, editing_params, run, stages_run

from benchmarks.processes import background, wait_until
from tagsmith import Tagger
from tagsmith.tagging.decisions import Rule
from tagsmith.tagging.export import export

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("pipeline")]
METHODS = ["cnn-tiny", "crf-cnn-tiny", "crf_pairs-cnn-tiny", "dccnn"]
METHODS += ["ecc-tiny_tuned", "fusion-tiny", "svm-tiny_tuned"]


@pytest.fixture(scope="module")
def project(tmp_path_factory, scenes, tiny_weights):
    """A copy of the repository, whose first run is killed while a network trains."""
    root = tmp_path_factory.mktemp("project")
    for name in ("tagsmith", "stages", "lite"):
        shutil.copytree(REPOSITORY / name, root / name)
    (root / ".dvc").mkdir()
    for name in (
        "dvc.yaml",
        "params.yaml",
        ".gitignore",
        ".dvcignore",
        ".dvc/config",
        ".dvc/.gitignore",
    ):
        shutil.copy(REPOSITORY / name, root / name)
    shutil.copy(tiny_weights, root)
    shutil.make_archive(root / "scenes", "zip", scenes)
    with editing_params(root) as params:
        backbone = {"weights": tiny_weights.name}
        params["datasets"]["toy"] = {"source": "scenes.zip", "split": {"val": 0.25, "test": 0.25}}
        params["extractors"]["tiny"] = backbone | {"backbones": ["test_resnet"]}
        params["networks"]["tiny"] = backbone | {"backbone": "test_resnet", "epochs": 3}
        params["scratch"]["dccnn"]["epochs"] = 3
        params["run"] = {stage: ["tiny"] for stage in params["run"]} | {
            "datasets": ["toy"],
            "train_ecc": ["tiny_tuned"],
            "refine_crf": ["cnn-tiny"],
            "train_cm": ["dccnn"],
            "train": [],
        }
    run(root, "git", "init")
    checkpoints = Path(os.environ["TAGSMITH_CACHE"], "checkpoints")
    with background(root, "dvc", "repro", "train_cm") as process:
        wait_until(lambda: any(checkpoints.glob("*/checkpoint.pt")), process)
    assert "Resuming after epoch" in run(root, "dvc", "repro").stderr
    run(root, "git", "add", "--all")
    run(root, "git", "commit", "-m", "First run")
    return root


def logged(project):
    from mlflow import MlflowClient

    client = MlflowClient(f"sqlite:///{project}/mlflow.db")
    runs = client.search_runs([client.get_experiment_by_name("toy").experiment_id])
    return client, runs


def methods_logged(project):
    return sorted(run.data.tags["method"] for run in logged(project)[1])


def test_a_second_run_does_nothing_and_logs_nothing(project):
    assert stages_run(run(project, "dvc", "repro")) == set()
    assert methods_logged(project) == METHODS
    assert len(logged(project)[0].search_model_versions()) == 1
    assert run(project, "git", "status", "--porcelain").stdout == ""


def test_a_run_holds_what_is_needed_to_compare_it(project):
    client, runs = logged(project)
    [dccnn] = [run for run in runs if run.info.run_name == "dccnn"]
    metrics = json.loads((project / "reports/metrics/toy/dccnn.json").read_text())
    assert dccnn.data.metrics["test_map"] == metrics["test"]["map"]
    costs = {
        "parameters",
        "megabytes",
        "time_train_cm_seconds",
        "multiply_adds",
        "peak_megabytes_training",
    }
    assert costs <= dccnn.data.metrics.keys()
    assert dccnn.data.params["network.epochs"] == "3"
    assert len(client.get_metric_history(dccnn.info.run_id, "epoch_val_map")) == 3
    champion = client.get_model_version_by_alias("tagsmith-toy", "champion")
    assert [file.path for file in client.list_artifacts(champion.run_id, "pages")] == [
        "pages/toy.html"
    ]
    best = max(run.data.metrics["val_map"] for run in runs)
    assert client.get_run(champion.run_id).data.metrics["val_map"] == best


@pytest.mark.parametrize("method", METHODS)
def test_a_bundle_gives_the_scores_that_were_evaluated(project, method, tmp_path, monkeypatch):
    monkeypatch.setenv("TAGSMITH_CACHE", str(tmp_path))  # so that it starts from the files
    manifest = pd.read_parquet(project / "data/toy/manifest.parquet").query("split == 'test'")
    expected = pd.read_parquet(project / f"data/toy/scores/{method}.parquet").loc[manifest["id"]]
    tagger = Tagger.load(project / "models/toy/methods" / method)
    results = tagger.tag([project / "data/toy/raw" / path for path in manifest["path"]])
    np.testing.assert_allclose(pd.DataFrame(r.scores for r in results), expected, atol=2e-3)


@pytest.mark.parametrize("method", ["ecc-tiny_tuned", "crf_pairs-cnn-tiny"])
def test_a_bundle_exports_to_one_file(project, method, tmp_path):
    tagger = Tagger.load(project / "models/toy/methods" / method)
    assert export(tagger, Rule.of(tagger.bundle), tmp_path / "model.onnx") < 1e-3


def test_dvc_shows_metrics_plots_and_experiments(project, tmp_path):
    assert "test.map" in run(project, "dvc", "metrics", "show").stdout
    assert "ecc.chains" in run(project, "dvc", "exp", "show", "--csv").stdout
    run(project, "dvc", "plots", "show", "--out", tmp_path)
    page = (tmp_path / "index.html").read_text()
    assert "val_map" in page
    assert "precision_recall" in page


def test_a_teammate_pulls_from_s3_recomputes_nothing_and_gets_every_run(project, s3, tmp_path):
    s3.create_bucket(Bucket="team")
    run(tmp_path, "git", "clone", project, "clone")
    for folder in (project, clone := tmp_path / "clone"):
        (folder / ".dvc/config.local").write_text(
            "[core]\nremote = team\n['remote \"team\"']\nurl = s3://team\n"
        )
    run(project, "dvc", "push")
    (project / ".dvc/config.local").unlink()
    run(clone, "dvc", "pull")
    assert stages_run(run(clone, "dvc", "repro", TAGSMITH_CACHE=tmp_path / "cache")) == set()
    assert methods_logged(clone) == METHODS
    commit = run(clone, "git", "rev-parse", "HEAD").stdout.strip()
    assert logged(clone)[1][0].data.tags["mlflow.source.git.commit"] == commit
    again = run(
        clone, "python", "-m", "stages.extract", "toy", "tiny", TAGSMITH_CACHE=tmp_path / "cache"
    )
    assert "embedding 0 of 60" in again.stderr


def test_edits_rerun_only_what_they_affect(project):
    with editing_params(project) as params:
        params["ecc"]["chains"] = 3
        params["run"]["train_cm"] = []
    with (project / "tagsmith/papers/densenet_crf/rules.py").open("a") as file:
        file.write("# an edit\n")
    gathering = {"evaluate", "select", "report"}
    assert stages_run(run(project, "dvc", "repro")) == {
        "train_ecc",
        "mine_rules",
        "refine_crf",
        *gathering,
    }
    assert methods_logged(project) == sorted([*METHODS, "ecc-tiny_tuned"])
    assert not list(project.glob("*/*/*/dccnn*.parquet")) + list(
        project.glob("reports/metrics/*/dccnn*")
    )
    assert "ecc-tiny_tuned.json" in run(project, "dvc", "metrics", "diff").stdout


def test_what_finished_can_be_logged_and_a_killed_run_is_replaced(project):
    client, before = logged(project)
    [fusion] = [run for run in before if run.info.run_name == "fusion-tiny"]
    client.update_run(fusion.info.run_id, "RUNNING")
    shutil.rmtree(project / "reports/metrics")
    said = run(project, "python", "-m", "stages.track", "--finished").stderr
    assert (said.count("is now in MLflow"), "fusion-tiny is now" in said) == (1, True)
    assert [run.info.status for run in logged(project)[1]] == ["FINISHED"] * len(before)
