import shutil
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from helpers import editing_params, exiftool, run
from PIL import Image
from sklearn.metrics import average_precision_score

from tagsmith import Project, Tagger, TagsmithError
from tagsmith.datasets.demo import scene
from tagsmith.encoders.runtime import Runner

WORDS = {f"scene-{number:03}.jpg": scene(number)[1] for number in range(60)}


def facts(project):
    """What must follow a photo, by its identity."""
    table = project.manifest().images.set_index("hash").sort_index()
    return table[["split", "labels", "denied"]].to_dict("index")


def test_a_path_a_dict_and_data_frames_give_the_same_project(make_project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lists = pd.DataFrame({"image": list(WORDS), "tags": list(WORDS.values())})
    ticks = lists.set_index("image")["tags"].str.join("|").str.get_dummies().astype(bool)
    forms = [lists, ticks, WORDS, {tmp_path / "photos" / name: set(w) for name, w in WORDS.items()}]
    forms.append({f"photos/{name}": words for name, words in WORDS.items()})
    projects = [make_project(form, str(n), unlisted="no") for n, form in enumerate(forms)]
    expected = facts(make_project("tags.csv", unlisted="no"))
    monkeypatch.chdir("/")
    assert [facts(project) for project in projects] == [expected] * len(forms)
    assert str(tmp_path) not in (tmp_path / "3/labels.jsonl").read_text()


def test_training_starts_neither_dvc_nor_mlflow_and_writes_only_in_the_project(
    make_project, tmp_path
):
    script = (
        f"import sys, tagsmith; tagsmith.Project.open({str(make_project().folder)!r}).train();"
        "print(*{'dvc', 'mlflow', 'great_expectations'} & sys.modules.keys())"
    )
    (elsewhere := tmp_path / "elsewhere").mkdir()
    assert run(elsewhere, "python", "-c", script).stdout == "\n"
    assert not list(elsewhere.iterdir())


def test_a_tagger_takes_any_kind_of_image_and_survives_saving(make_project, tmp_path):
    tagger, path = make_project().train(), tmp_path / "new.jpg"
    scene(500)[0].save(path)
    array = np.asarray(Image.open(path))
    forms = [path, path.read_bytes(), Image.open(path), array, array / 255, array[None]]
    tagger.save(tmp_path / "bundle"), tagger.save(tmp_path / "bundle")
    expected = pytest.approx(tagger.tag(path)[0].scores, abs=1e-4)
    assert [r.scores for r in Tagger.load(tmp_path / "bundle").tag(forms)] == [expected] * 6
    np.testing.assert_allclose(tagger.embed(forms), [tagger.embed(str(path))[0]] * 6, atol=1e-5)
    assert "shape is (3, 192, 256)" in tagger.tag(array.transpose(2, 0, 1))[0].error
    with pytest.raises(TagsmithError, match="holds other files"):
        tagger.save(tmp_path / "photos")


def test_the_tagger_keeps_to_the_projects_device(make_project):
    with editing_params((project := make_project()).folder) as params:
        params["device"] = "cpu"
    with patch("tagsmith.tagging.model.Runner", wraps=Runner) as made:
        project.train()
    assert {call.args[1] for call in made.call_args_list} == {"cpu"}


def test_a_bundle_that_does_not_run_replaces_nothing(make_project, tmp_path):
    make_project().train().save(good := tmp_path / "good")
    tagger = Tagger.load(other := shutil.copytree(good, tmp_path / "other"))
    [graph] = other.glob("*.onnx")
    graph.write_bytes(graph.read_bytes()[:-999])
    with pytest.raises(TagsmithError, match="does not run"):
        tagger.save(good)
    assert Tagger.load(good).tag(scene(0)[0])[0].error is None


def test_evaluate_agrees_with_scikit_learn(make_project, tmp_path):
    tagger, (images, labels) = (
        make_project().train(),
        zip(*map(scene, range(100, 160)), strict=True),
    )
    figures, results = tagger.evaluate(images, labels), tagger.tag(images)
    expected = {
        word: average_precision_score(truth, [result.scores[word] for result in results])
        for word in tagger.vocabulary
        if any(truth := [word in words for words in labels])
    }
    assert {w: f["ap"] for w, f in figures["words"].items()} == pytest.approx(expected, abs=1e-4)
    assert figures["map"] == pytest.approx(np.mean(list(expected.values())), abs=1e-4)
    folder = tmp_path / "photos"
    assert tagger.evaluate(folder, tmp_path / "tags.csv") == tagger.evaluate(folder, WORDS)


def correct(project, rows, name="1.csv"):
    (folder := project.folder / "corrections/images").mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("\n".join(["image,label,suggestion,apply", *rows]))


@pytest.mark.parametrize(
    "new_name", ["moved/holiday {}.jpg", "scene-{:03}.jpg"], ids=["anew", "shifted"]
)
def test_renaming_and_rating_every_photo_embeds_none_and_changes_nothing(
    make_project, tmp_path, capsys, new_name
):
    project, photos = make_project(), tmp_path / "photos"
    correct(project, ["scene-003.jpg,owl,add,yes"])
    project.train()
    before = facts(project)
    (photos / "moved").mkdir()
    for number in reversed(range(60)):
        (photos / f"scene-{number:03}.jpg").rename(photos / new_name.format(number + 1))
    exiftool("-Rating=4", "-r", photos)
    capsys.readouterr()
    project.train()
    assert "embedding 0 of 60" in capsys.readouterr().err
    assert facts(project) == before

    mended = "".join(f"{new_name.format(n + 1)},{';'.join(scene(n)[1])}\n" for n in range(60))
    (tmp_path / "tags.csv").write_text("image,tags\n" + mended)
    assert facts(project) == before


def test_a_retouched_photo_keeps_its_split_and_corrections_even_if_renamed_later(
    make_project, tmp_path
):
    project, path = make_project(), tmp_path / "photos/scene-003.jpg"
    correct(project, ["scene-003.jpg,owl,add,yes"])
    before = project.manifest().images.set_index("id").loc[path.name]
    Image.open(path).rotate(5).save(path)
    project.manifest()
    path.rename(path.with_name("new.jpg"))
    after = project.manifest().images.set_index("id").loc["new.jpg"]
    assert (after["split"], after["labels"]) == (before["split"], before["labels"])
    assert "owl" in after["labels"]


def test_corrections_reach_unlabelled_photos_and_stand_while_their_file_does(make_project):
    project = make_project({"scene-000.jpg": ["cat"]})
    correct(
        project, ["scene-001.jpg,Cat,add,yes", "scene-002.jpg,cat,add,no", "scene-003.jpg,cat,add,"]
    )
    assert project.manifest().targets()[:4, 0].tolist() == [1, 1, 0, -1]
    correct(project, ["scene-001.jpg,cat,remove,yes"], "2.csv")
    assert project.manifest().targets()[:4, 0].tolist() == [1, 0, 0, -1]
    (project.folder / "corrections/images/2.csv").unlink()
    assert project.manifest().targets()[:4, 0].tolist() == [1, 1, 0, -1]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda make, home: Project.open(home), "not a tagsmith project"),
        (lambda make, home: make(preset="quick"), "choose fast, best or max"),
        (lambda make, home: make(unlisted="maybe"), "choose 'no' or 'unknown'"),
        (lambda make, home: make(labels=3), "not int"),
        (lambda make, home: make(labels=None).train(), "no word to learn"),
    ],
)
def test_mistakes_get_messages(make_project, tmp_path, fault, message):
    with pytest.raises(TagsmithError, match=message):
        fault(make_project, tmp_path)


def test_search_by_likeness_puts_the_photo_first_and_combines_with_a_word(make_project, tmp_path):
    tagger, photos = make_project().train(), tmp_path / "photos"
    like = photos / "scene-007.jpg"
    alike = dict(tagger.search(photos, like=like, top=60).matches)
    assert next(iter(alike.items())) == (str(like), pytest.approx(1, abs=1e-5))
    night = dict(tagger.search(photos, "night", top=60).matches)
    both = dict(tagger.search(photos, "night", like=[like], top=60).matches)
    assert both == pytest.approx({path: night[path] * alike[path] for path in night})
    with pytest.raises(TagsmithError, match="give a word"):
        tagger.search(photos)
