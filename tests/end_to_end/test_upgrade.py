"""A project as release 0.1.0 left it, with its photos and its cache of embeddings.

That release's `init` and `dvc repro` made it, on 40 drawn scenes. So that it packs small, each of
its backbone's layers has weights of two values, and the archive leaves out `.git` and the fonts and
pictures that Great Expectations put in `reports/data_docs`.
"""

import json
import shutil
import sqlite3
import tarfile
import tomllib

import pandas as pd
import pytest
from helpers import REPOSITORY, STORED, TAGSMITH, run

from tagsmith.project.upgrade import RELEASED, upgrade

MADE_IN = "/tmp/stored"
RELEASED_TAGS = {"grass": 0.960483, "house": 0.93497, "tree": 0.888698}
SERVE = """
import json, mlflow, pandas
model = mlflow.pyfunc.load_model("models:/tagsmith-images/1")
request = pandas.DataFrame({"image": [open("photos/0.jpg", "rb").read(), b"no"]})
print(json.dumps(model.predict(request, params={"top": 3})))
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    with tarfile.open(STORED / "project-0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="tar")
    monkeypatch.setenv("TAGSMITH_CACHE", str(tmp_path / "cache"))
    run(project := tmp_path / "project", "git", "init")
    with sqlite3.connect(project / "mlflow.db") as database:  # MLflow's paths are absolute
        for table, column in (
            ("experiments", "artifact_location"),
            ("runs", "artifact_uri"),
            ("model_versions", "source"),
            ("model_versions", "storage_location"),
        ):
            statement = f"UPDATE {table} SET {column} = replace({column}, ?, ?)"
            database.execute(statement, (MADE_IN, str(tmp_path)))
    return project


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.mark.slow
def test_it_is_told_to_upgrade_and_then_keeps_everything(project):
    before = pd.read_parquet(project / "data/images/manifest.parquet").set_index("id")
    settings = (project / "params.yaml").read_text()
    edit(project / "dvc.yaml", "Log to MLflow whatever it lacks", "My own words")
    assert "run `tagsmith upgrade`" in run(project, "dvc", "repro", status=255).stderr

    said = run(project, *TAGSMITH, "upgrade").stdout
    assert "+  train: []" in said
    assert "is now unknown" in said
    assert (project / "params.yaml").read_text().replace("  train: []\n", "") == settings
    assert "My own words" in (project / "dvc.yaml").read_text()
    good, bad = json.loads(run(project, "python", "-c", SERVE).stdout)
    assert good["tags"] == pytest.approx(RELEASED_TAGS, abs=1e-4)
    assert "not an image" in bad["error"]
    assert "up to date" in run(project, *TAGSMITH, "upgrade").stdout

    (project / "photos/3.jpg").rename(project / "photos/three.jpg")
    edit(project / "params.yaml", "water: sea", "water: sea, 2019: x, 1.10: y")
    said = run(project, "dvc", "repro").stderr
    assert "embedding 0 of 40" in said
    assert "applied 1 corrections from 1.csv" in said
    assert "Version 2 of tagsmith-images is the champion" in said or "champion's" in said
    assert "were not kept" not in said
    after = pd.read_parquet(project / "data/images/manifest.parquet").set_index("id")
    after = after.rename({"three.jpg": "3.jpg"}).loc[before.index]
    assert after["split"].equals(before["split"])
    assert list(map(list, after["labels"])) == list(map(list, before["labels"]))
    assert "balloon" in after.loc["3.jpg", "labels"]
    with sqlite3.connect(project / "mlflow.db") as database:
        assert database.execute("SELECT count(*) FROM runs").fetchone() == (2,)


def test_its_bundle_tags_from_the_old_cache_without_running_a_network(project):
    script = (
        "import json, sys, tagsmith;"
        "[result] = tagsmith.Tagger.load('models/images/best').tag('photos/0.jpg', top=3);"
        "print(json.dumps([result.tags, 'onnxruntime' in sys.modules]))"
    )
    tags, embedded = json.loads(run(project, "python", "-c", script).stdout)
    assert (tags, embedded) == (pytest.approx(RELEASED_TAGS, abs=1e-4), False)


def test_a_project_of_pipeline_2_gets_the_merge_rules(make_project):
    folder = make_project().folder
    shutil.copy(RELEASED / "pipeline-2.yaml", folder / "dvc.yaml")
    (folder / ".gitattributes").write_text("* text=auto eol=lf\n/answers/** merge=union\n")
    list(upgrade(folder))
    for name in ("dvc.yaml", ".gitattributes"):
        assert (folder / name).read_text() == (REPOSITORY / name).read_text()
    assert "tagsmith.merging" in run(folder, "git", "config", "merge.tagsmith.driver").stdout


def test_a_project_is_held_to_the_pythons_that_tagsmith_runs_on(make_project):
    file = make_project().folder / "pyproject.toml"
    made = file.read_text()
    edit(file, tomllib.loads(made)["project"]["requires-python"], ">=3.11,<3.15")
    list(upgrade(file.parent))
    assert file.read_text() == made
    assert ">=3.14" in made


def test_a_dry_run_and_a_clash_change_nothing(project):
    def texts():
        return {path: path.read_bytes() for path in project.glob("*.*") if path.is_file()}

    before = texts()
    assert "+  - tagsmith_pipeline: 3" in run(project, *TAGSMITH, "upgrade", "--dry-run").stdout
    assert texts() == before
    edit(project / "dvc.yaml", "[code.train_fusion]", "[code.train_fusion, mine]")
    before = texts()
    assert "code.train_fusion, mine" in run(project, *TAGSMITH, "upgrade", status=1).stderr
    assert texts() == before
