"""An archivist's whole job, from a built wheel and outside the checkout."""

import base64
import csv
import json
import os
import shutil
import zipfile

import pandas as pd
import pytest
import requests
from helpers import REPOSITORY, TAGSMITH, editing_params, offline_page, picture, run, stages_run

from benchmarks.processes import background, free_port, listening, wait_until
from tagsmith import Tagger, TagsmithError
from tagsmith.datasets.demo import scene
from tagsmith.photos.sidecars import write_tags

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("own photos")]
MARKUP, FORMULA = "<b>x</b>", "=1+1"


def add_scenes(home, numbers):
    with (home / "tags.csv").open("a", newline="") as file:
        for number in numbers:
            image, labels = scene(number)
            image.save(home / "photos" / (name := f"<i>{number}.jpg"))
            renamed = [{"water": MARKUP, "night": FORMULA}.get(label, label) for label in labels]
            csv.writer(file).writerow([name, "; ".join(renamed)])


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    run(REPOSITORY, "hatchling", "build", "-t", "wheel", "-d", home / "dist")
    zipfile.ZipFile(next(home.glob("dist/*.whl"))).extractall(home / "site")
    (home / "photos").mkdir()
    (home / "photos/broken.jpg").write_text("not an image")
    (home / "tags.csv").write_text("image,tags\nbroken.jpg,sun\n")
    add_scenes(home, range(80))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(home / "site"))
        yield home


@pytest.fixture(scope="module")
def project(home, tiny_weights):
    options = ["--images", "photos", "--labels", "tags.csv", "--share-images"]
    said = run(home, *TAGSMITH, "init", "project", *options).stdout
    assert "1 unreadable" in said
    assert "best: about" in said
    shutil.copy(tiny_weights, project := home / "project")
    with editing_params(project) as params:
        params["extractors"]["best"] = {"backbones": ["test_resnet"], "weights": tiny_weights.name}
    run(project, "dvc", "repro")
    return project


@pytest.fixture
def model(project):
    return project / "models/images/best"


@pytest.fixture
def folder(tmp_path):
    for number in range(3):
        scene(200 + number)[0].save(tmp_path / f"-{number} é.JPG")
    return tmp_path


def test_by_default_photos_are_linked_and_nothing_is_overwritten(home):
    before = {path: path.stat().st_mtime_ns for path in (home / "photos").iterdir()}
    options = ["--images", "photos", "--labels", "tags.csv", "--preset", "fast"]
    run(home, *TAGSMITH, "init", "linked", *options)
    run(linked := home / "linked", "dvc", "repro", "prepare")
    assert (linked / "photos").is_symlink()
    assert str(home) not in (linked / "dvc.lock").read_text() + (linked / "params.yaml").read_text()
    assert before == {path: path.stat().st_mtime_ns for path in (home / "photos").iterdir()}
    assert "not empty" in run(home, *TAGSMITH, "init", "linked", status=1).stderr

    write_tags(home / "photos/<i>0.jpg", ["boat"])
    assert stages_run(run(linked, "dvc", "repro", "prepare")) == set()
    with (home / "site/tagsmith/datasets/splits.py").open("r+") as upgraded:
        size = len(upgraded.read().encode())
        upgraded.write("# a new release\n")
        upgraded.flush()
        assert stages_run(run(linked, "dvc", "repro", "prepare")) == {"prepare"}
        upgraded.truncate(size)


def test_a_bad_file_is_skipped_and_the_status_says_so(model, folder):
    (folder / "empty.png").touch()
    command = ["tag", ".", "--model", model, "--top", "2", "--format", "jsonl", "--xmp"]
    result = run(folder, *TAGSMITH, *command, status=3)
    *tagged, skipped = map(json.loads, result.stdout.splitlines())
    assert [len(line["tags"]) for line in tagged] == [2, 2, 2]
    assert skipped == {"path": "./empty.png", "error": "the file is empty"}
    assert "Tagged 3 of 4 images; skipped 1" in result.stderr
    assert all("tagsmith:Tags" in (folder / f"{line['path']}.xmp").read_text() for line in tagged)
    run(folder, *TAGSMITH, "untag", ".", status=3)
    assert not list(folder.glob("*.xmp"))


def test_output_files_keep_text_as_text_and_never_replace_a_users_file(model, folder):
    command = [*TAGSMITH, "tag", "--model", model, "--top", "99", "-o"]
    for name in ("tags.csv", "tags.csv", "tags.parquet"):
        run(folder, *command, name, "--", "-0 é.JPG")
    assert list(pd.read_csv(folder / "tags.csv")["path"]) == ["'-0 é.JPG"]
    assert FORMULA in pd.read_parquet(folder / "tags.parquet")["tags"][0]
    (folder / "tags.csv").write_text("mine")
    assert "not as tagsmith left it" in run(folder, *command, "tags.csv", ".", status=1).stderr
    assert (folder / "tags.csv").read_text() == "mine"


def test_tagging_imports_no_torch_and_a_second_run_loads_no_network(model, tmp_path):
    picture(tmp_path / "new.jpg", seed=777)
    script = (
        f"import sys, tagsmith; tagsmith.Tagger.load({str(model)!r}).tag('.');"
        "print(*{'onnxruntime', 'torch', 'sklearn', 'pandas'} & sys.modules.keys())"
    )
    assert [run(tmp_path, "python", "-c", script).stdout for _ in "12"] == ["onnxruntime\n", "\n"]


def test_search_ranks_by_all_the_words_and_notices_a_changed_file(model, folder):
    tagger = Tagger.load(model)
    tagger.tag(folder)
    picture(folder / "-1 é.JPG")
    ranking = tagger.search(folder, ["GRASS", "tree"]).matches
    columns = [tagger.vocabulary.index(word) for word in ("grass", "tree")]
    expected = {str(p): tagger.model([p])[0][columns].prod() for p in folder.iterdir()}
    assert dict(ranking) == pytest.approx(expected, rel=1e-3)
    assert [path for path, _ in ranking] == sorted(expected, key=expected.get, reverse=True)
    with pytest.raises(TagsmithError, match="did you mean grass"):
        tagger.search(folder, "gras")


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("*.onnx", lambda content: content[:-1], "does not match its checksum"),
        ("*.safetensors", lambda content: content[:-4] + b"1234", "does not match its checksum"),
        ("*.json", lambda content: content[:99], "bundle.json is not valid"),
        ("*.json", lambda content: content.replace(b'"Fusion"', b'"os.system"'), "its steps"),
        ("*.json", lambda content: content.replace(b'"format": ', b'"format": 9'), "upgrade"),
    ],
)
def test_a_damaged_or_newer_bundle_gets_a_clear_error(model, tmp_path, pattern, damage, message):
    [path] = shutil.copytree(model, tmp_path / "copy").glob(pattern)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(TagsmithError, match=message):
        Tagger.load(tmp_path / "copy")


def test_the_export_and_its_metadata_alone_are_enough_to_tag_a_batch(model, tmp_path):
    import numpy as np
    import onnxruntime
    from PIL import Image, ImageOps

    photos = [tmp_path / name for name in ("large.jpg", "large.png", "turned.jpg")]
    for number, photo in enumerate(photos):
        grain = Image.effect_noise((2400, 1800), 80).convert("RGB")
        (exif := Image.Exif())[0x0112] = 6 if number == 2 else 1
        Image.blend(scene(number)[0].resize(grain.size), grain, 0.3).save(photo, exif=exif)
    run(tmp_path, *TAGSMITH, "export", "--model", model, "-o", "model.onnx", "--check", ".")
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    about = {k: json.loads(v) for k, v in session.get_modelmeta().custom_metadata_map.items()}

    def pixels(photo, size, draft, resample, reducing_gap, **_):
        (image := Image.open(photo)).draft(None, draft)
        upright = ImageOps.exif_transpose(image).convert("RGB")
        return upright.resize((size, size), Image.Resampling[resample], reducing_gap=reducing_gap)

    batch = np.stack([pixels(photo, **about["preprocessing"]) for photo in photos])
    [scores] = session.run(None, {"pixels": batch})
    for row, result in zip(scores, Tagger.load(model).tag(photos), strict=True):
        np.testing.assert_allclose(row, list(result.scores.values()), atol=1e-4)
        assert set(np.array(about["labels"])[row >= about["thresholds"]]) == set(result.tags)


def test_mlflow_serves_the_champion(project, model, folder):
    port, photo = free_port(), folder / "-0 é.JPG"
    with background(project, *TAGSMITH, "serve", "--port", port) as server:
        wait_until(lambda: listening(port), server)
        images = [base64.b64encode(content).decode() for content in (photo.read_bytes(), b"no")]
        request = {
            "dataframe_records": [{"image": image} for image in images],
            "params": {"top": 3},
        }
        answer = requests.post(f"http://127.0.0.1:{port}/invocations", json=request, timeout=60)
        request["params"] = {"recall": 0.99}
        found = requests.post(answer.url, json=request, timeout=60).json()["predictions"][0]
    assert list(found["tags"]) == list(Tagger.load(model).tag(photo, recall=0.99)[0].tags)
    good, bad = answer.json()["predictions"]
    assert good["tags"] == pytest.approx(Tagger.load(model).tag(photo, top=3)[0].tags, abs=1e-4)
    assert "not an image" in bad["error"]


def test_the_report_works_offline_and_keeps_text_as_text(project):
    with offline_page(project / "reports/pages/images.html") as page:
        cards = page.locator("#cards article")
        everything = cards.count()
        page.select_option("#label-filter", label=MARKUP)
        assert 0 < cards.count() < everything
        assert all(MARKUP in text and "<i>" in text for text in cards.all_inner_texts())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.locator("b:text-is('x'), i:not(.swatch)").count() == 0
        assert "broken.jpg" in page.inner_text("#data")


def test_a_teammate_recomputes_nothing_then_corrects_a_label_and_adds_photos(project, tmp_path):
    run(project, "dvc", "remote", "add", "--default", "team", tmp_path / "remote")
    run(project, "dvc", "push")
    run(project, "git", "add", "--all")
    run(project, "git", "commit", "-m", "Train")
    run(tmp_path, "git", "clone", project, clone := tmp_path / "clone")
    run(clone, "dvc", "pull")
    elsewhere = {"TAGSMITH_CACHE": tmp_path / "cache"}
    first = run(clone, "dvc", "repro", **elsewhere)
    assert stages_run(first) == set()
    assert "1 new runs in MLflow" in first.stderr

    audit = pd.read_csv(clone / "reports/audit/images.csv", dtype=str).fillna("")
    audit.loc[0] = ["<i>1.jpg", "'+new", "add", "", "Yes"]
    audit.to_csv(clone / "reports/audit/images.csv", sep=";", index=False)
    refusal = run(clone, "python", "-m", "stages.plan", status=1, **elsewhere)
    assert "holds your decisions" in refusal.stderr
    os.renames(clone / "reports/audit/images.csv", clone / "corrections/images/1.csv")
    (clone / "tags.csv").symlink_to("labels.csv")
    before = pd.read_parquet(clone / "data/images/manifest.parquet").set_index("id")
    add_scenes(clone, range(80, 85))
    assert "embedding 5 of 85" in run(clone, "dvc", "repro", "extract", **elsewhere).stderr
    after = pd.read_parquet(clone / "data/images/manifest.parquet").set_index("id")
    assert "+new" in after.loc["<i>1.jpg", "labels"]
    assert after.loc[before.index, "split"].equals(before["split"])
