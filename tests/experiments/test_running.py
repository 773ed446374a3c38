import shutil
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import REPOSITORY
from ruamel.yaml import YAML

from experiments.keeping import other_methods_kept
from experiments.repeats import figures_of, series_of, train_all
from experiments.run import narrowed
from experiments.write_docs import between_seeds, page, verdict
from tagsmith import Project, TagsmithError
from tagsmith.core.files import write_text
from tagsmith.evaluation.plots import draw_precision_recall
from tagsmith.labels.spreadsheet import write_csv
from tagsmith.papers.cm_supplement.settings import ScratchSettings
from tagsmith.project.settings import load_params
from tagsmith.project.workspace import Workspace

PLANS = YAML(typ="safe").load(REPOSITORY / "experiments/plans.yaml")
PARTS = [part for plan in PLANS.values() for part in plan["datasets"].values()]


@pytest.mark.parametrize("part", PARTS)
def test_a_plan_names_only_what_the_parameters_describe(part, tmp_path):
    params = YAML().load(REPOSITORY / "params.yaml")
    params["run"] = {stage: [] for stage in params["run"]} | {"datasets": ["demo"]} | part["run"]
    YAML().dump(params, tmp_path / "params.yaml")
    scratch = load_params(tmp_path / "params.yaml").scratch
    entries = chain.from_iterable(part.get("repeats", {}).values())
    assert {entry["of"] for entry in entries} <= scratch.keys()


def test_a_part_can_be_narrowed_to_some_of_its_names():
    part = {"run": {"finetune": ["a", "b"], "extract": ["a"]}, "repeats": {"x": [1], "y": [2]}}
    assert narrowed(part, ()) == part
    narrow = {"run": {"finetune": ["b"], "extract": []}, "repeats": {"y": [2]}}
    assert narrowed(part, ("b", "y")) == narrow
    with pytest.raises(TagsmithError, match="no 'c' there, only a, b, x, y"):
        narrowed(part, ("c",))


def test_one_plan_leaves_anothers_reports_and_drops_pairs_that_it_outdates(tmp_path):
    space = Workspace(tmp_path, load_params(REPOSITORY / "params.yaml"), "demo")
    differences, ours = space.report("tables") / "differences.csv", "fusion-fast"
    for method in ("a", "b", ours):
        write_text(space.metrics(method), "old")
    write_text(differences, f"first,second,low\na,b,1\na,{ours},2\n")
    with other_methods_kept(space):
        shutil.rmtree(tmp_path / "reports")
        write_text(space.metrics(ours), "new")
        write_text(differences, f"first,second,low\ncm_supplement,{ours},3\n")
    assert [space.metrics(m).read_text() for m in ("a", "b", ours)] == ["old", "old", "new"]
    assert pd.read_csv(differences)["low"].tolist() == [3, 1]


def test_the_plot_after_a_plan_is_that_of_one_run_of_every_method(tmp_path):
    space = Workspace(tmp_path, load_params(REPOSITORY / "params.yaml"), "demo")
    plots, curves = space.report("plots"), {}
    for method, precision in (("a", 0.2), ("fusion-fast", 0.7)):
        curves[method] = pd.DataFrame({"recall": [0.0, 1.0], "precision": [1, precision]})
    write_text(space.metrics("a"), "old")
    write_csv(curves["a"], plots / "precision_recall/a.csv")
    with other_methods_kept(space):
        shutil.rmtree(tmp_path / "reports")
        write_csv(curves["fusion-fast"], plots / "precision_recall/fusion-fast.csv")
    draw_precision_recall(curves, "demo, test images", expected := tmp_path / "expected.png")
    assert (plots / "precision_recall.png").read_bytes() == expected.read_bytes()


@pytest.mark.slow
def test_a_repeat_that_continues_another_equals_one_long_run(scenes, tmp_path):
    project = Project.create(tmp_path / "project", scenes, unlisted="no")
    space = Workspace.open(project.folder)
    project.manifest().save(space.manifest)
    space.params.scratch["net"] = ScratchSettings(architecture="cm_supplement", epochs=2)
    plan = [
        {"of": "net", "seeds": [0, 1], "runs": {"short": {"epochs": 1}, "continued": {}}},
        {"of": "net", "seeds": [0], "runs": {"one": {}}},
    ]
    first, second, whole = series = series_of(space, plan)
    train_all(space, series)
    np.testing.assert_array_equal(first[1].load()[0], whole[0].load()[0])
    assert not np.array_equal(first[1].load()[0], second[1].load()[0])
    assert [row["epochs"] for row in figures_of(space, first)] == [1, 2]


def test_a_claim_fails_only_below_its_interval_and_holds_only_beyond_noise():
    assert "does not hold" in verdict([0.01, 0.04], claimed=0.05)
    assert verdict([0.01, 0.06], claimed=0.05) == "**holds**"
    assert "not tested" in verdict([-0.01, 0.06], claimed=0.05)


def test_the_interval_between_seeds_holds_the_truth_at_least_nine_times_in_ten():
    draws = np.random.default_rng(0).normal([[2], [0]], [[1], [3]], (400, 2, 3))
    ends = np.array([between_seeds(*pair)[1] for pair in draws])
    assert 0.9 < np.mean((ends[:, 0] < 2) & (ends[:, 1] > 2)) < 0.99


@pytest.mark.parametrize("name", ["papers.md", "results.md"])
def test_the_pages_show_the_committed_reports(name, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    assert page(name) == Path("docs", name).read_text(encoding="utf-8")
