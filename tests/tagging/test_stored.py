"""What earlier releases wrote must still open. Never write these files again."""

from pathlib import Path

import pytest
from PIL import Image

from tagsmith import Tagger, TagsmithError

STORED = Path(__file__).parents[1] / "stored"


def test_a_bundle_of_format_1_with_every_kind_of_step_gives_its_scores(tmp_path):
    Image.new("RGB", (20, 10), (200, 40, 150)).save(photo := tmp_path / "a.png")
    tagger = Tagger.load(STORED / "format-1")
    [result] = tagger.tag(photo)
    assert result.scores == pytest.approx(
        {"red": 0.9106, "green": 0.0949, "blue": 0.9056}, abs=1e-4
    )
    assert list(result.tags) == list(tagger.tag(photo, precision=0.8)[0].tags) == ["red", "blue"]
    with pytest.raises(TagsmithError, match=r"has shown up to 0\.9"):
        tagger.tag(photo, precision=0.95)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_registered_model_still_serves_with_the_script_that_mlflow_stored(tmp_path):
    import mlflow
    import pandas as pd

    Image.new("RGB", (20, 10), (200, 40, 150)).save(photo := tmp_path / "a.png")
    mlflow.pyfunc.save_model(
        model := str(tmp_path / "model"),
        python_model=str(STORED / "served_model.py"),
        artifacts={"bundle": str(STORED / "format-1")},
        pip_requirements=[],
    )
    request = pd.DataFrame({"image": [photo.read_bytes(), b"no"]})
    good, bad = mlflow.pyfunc.load_model(model).predict(request)
    assert good["tags"] == pytest.approx({"red": 0.9106, "blue": 0.9056}, abs=1e-4)
    assert "not an image" in bad["error"]
