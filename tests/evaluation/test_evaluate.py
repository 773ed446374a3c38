"""`tagsmith evaluate`, against scikit-learn and SciPy."""

import json
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import STORED, editing_params, run
from PIL import Image
from scipy.stats import binomtest
from sklearn import metrics
from typer.testing import CliRunner

from tagsmith import Project, Tagger, TagsmithError
from tagsmith.cli import app
from tagsmith.evaluation.paired import Comparison
from tagsmith.tagging.measurement import Measurement


def command(*arguments, status=0):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def on(site):
    return "--images", site.photos, "--labels", site.labels, "--unlisted", "no"


def tables(site, bundle, words, **options):
    """The truth, the scores and the tags, from `tag` and without `evaluate`."""
    results = Tagger.load(bundle).tag([site.photos / name for name in site.truth], **options)
    return (
        np.array([[word in true for word in words] for true in site.truth.values()]),
        np.array([[result.scores[word] for word in words] for result in results]),
        np.array([[word in result.tags for word in words] for result in results]),
    )


@pytest.mark.parametrize("options", [{}, {"recall": 0.9}, {"precision": 0.8}])
def test_it_agrees_with_scikit_learn(site, options):
    flags = [f"--{name}={level}" for name, level in options.items()]
    ours = json.loads(command("--model", site.good, *on(site), *flags, "--json").stdout)
    truth, scores, tags = tables(site, site.good, list(ours["words"]), **options)
    each = metrics.precision_recall_fscore_support(truth, tags, average=None, zero_division=0)
    expected = dict(zip(("precision", "recall", "f1", "photos"), each, strict=True))
    expected["ap"] = metrics.average_precision_score(truth, scores, average=None)
    for name, values in expected.items():
        assert [own[name] for own in ours["words"].values()] == pytest.approx(values, abs=1e-4)
    pooled = metrics.precision_recall_fscore_support(truth, tags, average="micro")[:3]
    names = ("micro_precision", "micro_recall", "micro_f1", "map")
    assert [ours[name] for name in names] == pytest.approx(
        [*pooled, expected["ap"].mean()], abs=1e-5
    )
    assert ours["intervals"]["map"][0] < ours["map"] < ours["intervals"]["map"][1]
    assert list(expected["f1"]) == pytest.approx(sorted(expected["f1"]), abs=1e-4)
    for own in ours["words"].values():
        wilson = binomtest(own["right"], own["photos"]).proportion_ci(method="wilson")
        assert own["intervals"]["recall"] == pytest.approx(wilson, abs=2e-4)


def test_two_models_are_compared_on_the_words_that_both_have(site):
    result = command("--model", site.poor, "--model", site.good, *on(site), "--json")
    comparison = json.loads(result.stdout)["comparison"]
    poor, good = (
        metrics.average_precision_score(*tables(site, bundle, list(comparison["words"]))[:2])
        for bundle in (site.poor, site.good)
    )
    in_map = comparison["figures"]["map"]
    assert [in_map["first"], in_map["second"]] == pytest.approx([poor, good], abs=1e-5)
    assert 0 < in_map["interval"][0] < good - poor < in_map["interval"][1]
    assert in_map["verdict"] == "better"
    assert "sun" in comparison["left_out"]
    assert f"{site.poor}: the model lacks these words" in result.stderr


def test_a_model_is_no_better_than_itself(site):
    shown = command("--model", site.good, "--model", site.good, *on(site)).stdout
    assert "+0.0 (+0.0 to +0.0)" in shown
    assert "better" not in shown


def test_equally_good_models_are_seldom_told_apart_on_rare_words():
    random, words = np.random.default_rng(0), [f"word {number}" for number in range(300)]
    truth = (random.random((200, len(words))) < 0.04).astype(np.int8)
    shared = 3 * truth + random.normal(size=truth.shape)
    bundle, ids = SimpleNamespace(vocabulary=words), [""] * len(truth)
    first, second = (
        Measurement(bundle, ids, truth, shared + 0.4 * random.normal(size=truth.shape), 1.5)
        for _ in range(2)
    )
    verdicts = [difference.verdict for difference in Comparison.of(first, second).words.values()]
    assert verdicts.count("within noise") > 0.94 * len(verdicts)


def test_it_warns_of_training_photos_under_any_name_and_of_words_that_a_side_lacks(site, tmp_path):
    photos = shutil.copytree(site.photos, tmp_path / "photos")
    learned = sorted((site.good.parent / "old").iterdir())[:16]
    for number, photo in enumerate(learned):
        shutil.copy(photo, photos / f"copy-{number}.jpg")
    (photos / "broken.jpg").write_text("no picture")
    rows = [
        f"{name},{';'.join(w for w in true if w != 'moon')}" for name, true in site.truth.items()
    ]
    rows += [f"copy-{number}.jpg,water;Helmet" for number in range(16)] + ["broken.jpg,water"]
    (photos / "labels.csv").write_text("\n".join(["image,tags", *rows]))
    arguments = "--model", site.good, "--images", photos, "--unlisted", "no", "--json"

    result = command(*arguments, status=3)
    ours = json.loads(result.stdout)
    test = Project.open(site.good.parent / "good-project").manifest().only("test").ids
    held_out = [photo for photo in learned if photo.name in test]
    assert len(ours["trained_on"]) == 16 - len(held_out) < 16
    assert all("copy-" in path for path in ours["trained_on"])
    assert (ours["only_in_labels"], ours["only_in_model"]) == (["Helmet"], ["moon"])
    for warning in ("trained on", "'Helmet'", "'moon'", "skipped broken.jpg"):
        assert warning in result.stderr
    unseen = json.loads(command(*arguments, "--unseen", status=3).stdout)
    assert (unseen["photos"], unseen["trained_on"]) == (80 + len(held_out), [])


def test_labels_are_read_with_the_synonyms_that_the_model_was_trained_with(make_project, tmp_path):
    project = make_project()
    with editing_params(project.folder) as params:
        params["datasets"]["images"]["synonyms"] = {"boat": "ship", "stars": None}
    project.train().save(tmp_path / "bundle")
    figures = Tagger.load(tmp_path / "bundle").evaluate(tmp_path / "photos", tmp_path / "tags.csv")
    assert (figures["only_in_labels"], figures["only_in_model"]) == ([], [])
    assert "ship" in figures["words"]


def test_excluded_photos_are_neither_measured_nor_missed(site):
    result = command("--model", site.good, *on(site), "--exclude", "*_10?.jpg", "--json")
    assert json.loads(result.stdout)["photos"] == 70
    assert "finds problems" not in result.stderr


def test_labels_in_another_language_are_refused(site, tmp_path):
    (tmp_path / "de.csv").write_text("image,tags\n" + "".join(f"{n},Boot\n" for n in site.truth))
    with pytest.raises(TagsmithError, match="share no word"):
        command("--model", site.good, "--images", site.photos, "--labels", tmp_path / "de.csv")


def test_a_report_replaces_no_file_of_the_users(site):
    with pytest.raises(TagsmithError, match="not as tagsmith left it"):
        command("--model", site.good, *on(site), "--report", site.labels)


def test_a_bundle_of_the_first_release_is_measured_and_says_what_it_cannot_know(tmp_path):
    tagger = Tagger.load(STORED / "format-1")
    figures = tagger.evaluate([Image.new("RGB", (8, 8))], [tagger.vocabulary[:1]])
    assert figures["map"] == 1
    assert "can't tell which photos it trained on" in figures["warnings"][0]


def test_it_needs_none_of_the_packages_for_training(site, tmp_path):
    absent = ["torch", "dvc", "mlflow", "sklearn", "pandas", "matplotlib", "onnx", "filelock"]
    program = f"import sys; sys.modules.update(dict.fromkeys({absent})); import tagsmith.__main__"
    options = "--model", site.poor, "--model", site.good, "--report", tmp_path / "two.html"
    assert "mAP" in run(".", sys.executable, "-c", program, "evaluate", *options, *on(site)).stdout
