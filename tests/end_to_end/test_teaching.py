"""A project that starts from bare words, under DVC."""

import pytest
from helpers import TAGSMITH, offline_page, run, stages_run, use_tiny_backbone

from tagsmith import Project, Tagger
from tagsmith.datasets.demo import scene

pytestmark = pytest.mark.slow


def test_bare_words_then_answers_make_a_model_and_an_honest_report(tmp_path, scenes, tiny_weights):
    from mlflow import MlflowClient

    (photos := tmp_path / "photos").mkdir()
    for number in range(60):
        scene(number)[0].save(photos / f"{number}.jpg")
    run(tmp_path, *TAGSMITH, "init", "p", "--images", photos, "--words", "night, <b>owl</b>")
    use_tiny_backbone(folder := tmp_path / "p", tiny_weights)
    assert "'night' is withheld" in run(folder, "dvc", "repro").stderr

    project = Project.open(folder)
    for _ in range(2):
        asked = project.questions("night", 20)
        project.answer("night", {photo: "night" in scene(int(photo.stem))[1] for photo in asked})
    second = run(folder, "dvc", "repro")
    assert "applied 40 answers" in second.stderr
    assert "train_fusion" in stages_run(second)
    piped = Tagger.load(folder / "models/images/best").tag(scenes)
    assert [list(r.tags) for r in piped] == [list(r.tags) for r in project.train().tag(scenes)]
    assert {word for result in piped for word in result.tags} == {"night"}
    registry = MlflowClient(f"sqlite:///{folder}/mlflow.db")
    assert int(registry.get_model_version_by_alias("tagsmith-images", "champion").version) == 2

    with offline_page(folder / "reports/pages/images.html") as page:
        rows = page.locator("#words tbody tr")
        assert "–" in rows.filter(has_text="night").inner_text()
        assert "withheld: it has no example" in rows.filter(has_text="<b>owl</b>").inner_text()
        assert "No photos are set aside" in page.inner_text("#summary")
        assert not page.locator("#methods").count()
