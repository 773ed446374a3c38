import ast

import pytest
from helpers import REPOSITORY

from stages.support.fingerprints import modules_used_by
from stages.support.params import load_params
from tagsmith import TagsmithError


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{chains: 10", "{chanis: 10", "unknown key ecc.chanis; did you mean chains.*subset, C"),
        ("{chains: 10", "{chains: 0", "ecc.chains is 0: .*greater than or equal to 1"),
        ("tune: all", "tune: most", "densenet_paper.tune is 'most'.*'head', 'last_block' or 'all'"),
        ("{val: 0.111}", "{vall: 0.1}", "unknown key datasets.corel5k.split.vall"),
        ("datasets: [demo]", "datasets: [corel]", "run.datasets.*'corel'.*demo, corel5k"),
        ("datasets: [demo]", "datasets: []", "run.datasets is empty; choose from demo"),
        ("train_fusion: [fast]", "train_fusion: [best]", "'best'.*add it to run.extract"),
        ("datasets: [demo]", "datasets: [demo", "not valid YAML"),
    ],
)
def test_a_mistake_gets_one_line_with_the_choices(tmp_path, old, new, message):
    text = (REPOSITORY / "params.yaml").read_text()
    assert old in text
    (tmp_path / "params.yaml").write_text(text.replace(old, new, 1))
    with pytest.raises(TagsmithError, match=message) as raised:
        load_params(tmp_path / "params.yaml")
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize(
    ("module", "users"),
    [
        ("tagsmith.networks.cm_supplement", {"train_cm"}),
        ("tagsmith.networks.training", {"finetune", "train_cm"}),
        ("tagsmith.methods.svm", {"train_ecc"}),
        ("tagsmith.methods.crf", {"refine_crf", "train_fusion"}),
        ("tagsmith.data.labels.coco", {"prepare"}),
        ("tagsmith.reporting.audit", {"report"}),
        ("tagsmith.data.catalogue", {"download", "validate"}),
        ("tagsmith.delivery.xmp", set()),
    ],
)
def test_code_belongs_to_the_stages_that_use_it(module, users):
    stages = {path.stem for path in (REPOSITORY / "stages").glob("*.py")} - {"plan", "track"}
    assert {stage for stage in stages if module in modules_used_by(f"stages.{stage}")} == users


LAYERS = {
    "core": 0,
    "data": 1,
    "networks": 2,
    "methods": 2,
    "reporting": 3,
    "delivery": 3,
    "cli": 4,
}


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_one_way(package):
    imported = {
        node.module.split(".")[1]
        for path in (REPOSITORY / "tagsmith" / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tagsmith.")
    }
    assert all(LAYERS.get(other, -1) < LAYERS[package] for other in imported - {package})
