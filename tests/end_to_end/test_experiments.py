"""A project made in Python, under DVC and MLflow."""

import shutil

import pandas as pd
import pytest
from helpers import TAGSMITH, editing_params, run, stages_run, use_tiny_backbone

from tagsmith import Project, Tagger
from tagsmith.core.manifest import Manifest

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("experiments")]
ESTIMATORS = {
    "ridge": "from sklearn.linear_model import Ridge\nestimator = Ridge()",
    "dummy": "from sklearn.dummy import DummyRegressor\nestimator = DummyRegressor()",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory, scenes, tiny_weights):
    folder = Project.create(tmp_path_factory.mktemp("project"), scenes, unlisted="no").folder
    use_tiny_backbone(folder, tiny_weights)
    for name, code in ESTIMATORS.items():
        (folder / f"{name}.py").write_text(code)
    with editing_params(folder) as params:
        params["estimators"] = {name: {"file": f"{name}.py"} for name in ESTIMATORS}
        params["run"]["train"] = list(ESTIMATORS)
    run(folder, "dvc", "repro")
    run(folder, "git", "add", "--all")
    run(folder, "git", "commit", "-m", "Train")
    return folder


def aliases(project):
    from mlflow import MlflowClient

    model = MlflowClient(f"sqlite:///{project}/mlflow.db").get_registered_model("tagsmith-images")
    return {alias: int(version) for alias, version in model.aliases.items()}


def test_a_run_with_nothing_to_do_does_not_start_mlflow(project):
    assert "MLflow has every run already" in run(project, "dvc", "repro").stderr


def test_python_and_the_pipeline_give_the_same_tags(project, scenes):
    piped = Tagger.load(project / "models/images/methods/fusion-best").tag(scenes)
    for ours, theirs in zip(Project.open(project).train().tag(scenes), piped, strict=True):
        assert ours.tags == pytest.approx(theirs.tags, abs=1e-5)


def test_a_users_estimators_are_scored_compared_and_shipped(project, scenes, tmp_path):
    compared = pd.read_csv(project / "reports/tables/images/differences.csv")
    assert {*compared["first"], *compared["second"]} == {"dummy-best", "fusion-best", "ridge-best"}
    scores = pd.read_parquet(project / "data/images/scores/ridge-best.parquet")
    tested = Project.open(project).manifest().only("test").ids[0]
    [result] = Tagger.load(bundle := project / "models/images/methods/ridge-best").tag(
        scenes / tested
    )
    assert result.scores == pytest.approx(scores.loc[tested].to_dict(), abs=2e-3)
    run(tmp_path, *TAGSMITH, "export", "--model", bundle, "-o", "ridge.onnx")


def test_editing_an_estimator_or_the_device_reruns_what_depends_on_it(project):
    (project / "dummy.py").write_text(ESTIMATORS["dummy"].replace("r()", "r(strategy='median')"))
    assert (
        "train@images-dummy-best"
        in run(project, "dvc", "repro", "train").stdout.split("Running")[-1]
    )
    with editing_params(project) as params:
        params["device"] = "cpu"
    assert stages_run(run(project, "dvc", "repro", "extract")) == {"extract"}


def test_an_edit_to_the_audit_during_a_run_is_kept(project):
    audit = project / "reports/audit/images.csv"
    audit.write_text(edited := "image,label,suggestion,apply\nscene-001.jpg,sun,add,yes\n")
    refusal = run(project, "dvc", "repro", "--single-item", "--force", "report", status=255)
    assert "holds your decisions" in refusal.stderr
    assert audit.read_text() == edited
    (project / "corrections").mkdir()
    stray = audit.rename(project / "corrections/round.csv")
    assert (
        "is not where corrections" in run(project, "python", "-m", "stages.plan", status=1).stderr
    )
    stray.unlink()


def test_a_worse_experiment_is_only_a_challenger_until_it_is_promoted(project):
    worse = ["-S", "run.train_fusion=[]", "-S", "run.train=[ridge]"]
    worse += [
        "-S",
        "+estimators.ridge.settings={alpha:1e12}",
        "-S",
        "+estimators.ridge.settings.positive=true",
    ]
    assert "is a challenger" in run(project, "dvc", "exp", "run", *worse).stderr
    assert aliases(project) == {"champion": 1, "challenger": 2}
    assert "a difference of -" in run(project, *TAGSMITH, "promote", "--dry-run").stdout
    assert aliases(project) == {"champion": 1, "challenger": 2}
    run(project, *TAGSMITH, "promote")
    run(project, "python", "-m", "stages.track")
    assert aliases(project) == {"champion": 2}
    assert "a difference of +" in run(project, *TAGSMITH, "promote", "--back").stdout
    assert aliases(project) == {"champion": 1, "challenger": 2}


def test_pictures_go_to_another_store_only_if_the_settings_name_it(project, tmp_path):
    other = f"sqlite:///{tmp_path}/other.db"
    shutil.rmtree(project / "mlruns")  # where that store keeps its artifacts too
    said = run(project, "python", "-m", "stages.track", MLFLOW_TRACKING_URI=other).stderr
    assert "it was not sent" in said
    assert list(project.glob("mlruns/**/*.csv"))
    assert not list(project.glob("mlruns/**/pages/*.html"))
    with editing_params(project) as params:
        params["mlflow"]["pictures_to"] = other
    run(project, "python", "-m", "stages.track", MLFLOW_TRACKING_URI=other)
    assert list(project.glob("mlruns/**/pages/*.html"))


def test_an_experiment_keeps_words_that_yaml_takes_for_numbers(project):
    file, before = project / "params.yaml", Project.open(project).manifest().vocabulary
    typed = "synonyms: {sun: '007', 007: 008, tree: '1.10', 1.10: 1.20, house: '2019', 2019: 2020}"
    file.write_text(file.read_text().replace("synonyms: {}", typed))
    run(project, "dvc", "exp", "run", "-S", "rules.min_support=0.01", "prepare")
    vocabulary = Manifest.load(project / "data/images/manifest.parquet").vocabulary
    assert set(vocabulary) - set(before) == {"008", "1.20", "2020"}
    assert "synonyms.2019" in run(project, "dvc", "exp", "show", "--csv").stdout
    assert "synonyms.2019" in run(project, "dvc", "params", "diff").stdout
