"""What a machine gets that has only the small install, or only a registered model."""

import json
import tomllib

import pytest
from helpers import REPOSITORY, STORED, run

from tagsmith import Tagger

FULL, LITE = (
    tomllib.loads((REPOSITORY / folder / "pyproject.toml").read_text())["project"]
    for folder in (".", "lite")
)
PREDICT = """
import json, sys, mlflow, pandas
model = mlflow.pyfunc.load_model("model")
[answer] = model.predict(pandas.DataFrame({"image": [open(sys.argv[1], "rb").read()]}), {"top": 2})
print(json.dumps([answer["tags"], sys.modules["tagsmith"].__file__]))
"""


def test_the_small_install_is_a_part_of_the_full_one():
    def everything(project):
        extras = project["optional-dependencies"].values()
        return {*project["dependencies"], *(line for extra in extras for line in extra)}

    assert set(LITE["dependencies"]) < set(FULL["dependencies"])
    assert {line.replace("-skinny", "") for line in everything(LITE)} < everything(FULL)
    assert all(LITE[key] == FULL[key] for key in ("version", "requires-python", "scripts"))


@pytest.mark.slow
def test_a_registered_model_runs_its_own_code_and_asks_only_for_published_packages(tmp_path):
    from tagsmith.tracking.serving import save_served_model

    save_served_model(STORED / "format-1", tmp_path / "model")
    asked = (tmp_path / "model/requirements.txt").read_text()
    assert "onnxruntime==" in asked
    assert not any(word in asked for word in ("tagsmith", "file:", "torch", "mlflow=="))
    photo = STORED / "vectors/photo.jpg"
    tags, code = json.loads(run(tmp_path, "python", "-c", PREDICT, photo).stdout)
    assert tags == pytest.approx(
        Tagger.load(STORED / "format-1").tag(photo, top=2)[0].tags, abs=1e-4
    )
    assert code.endswith("model/code/tagsmith/__init__.py")
