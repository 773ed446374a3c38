import pytest
from helpers import REPOSITORY

from tagsmith import TagsmithError
from tagsmith.project.code_hashes import modules_used_by
from tagsmith.project.settings import load_params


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
        ("tagsmith.papers.cm_supplement.networks", {"train_cm"}),
        ("tagsmith.papers.training.loop", {"finetune", "train_cm"}),
        ("tagsmith.papers.deep_cc.svm", set()),
        ("tagsmith.papers.densenet_crf.crf", {"refine_crf", "report"}),
        ("tagsmith.datasets.splits", {"prepare"}),
        ("tagsmith.evaluation.audit", {"report"}),
        ("tagsmith.datasets.catalogue", {"download", "validate"}),
        ("tagsmith.photos.sidecars", set()),
    ],
)
def test_code_belongs_to_the_stages_that_use_it(module, users):
    stages = {path.stem for path in (REPOSITORY / "stages").glob("*.py")} - {"plan", "track"}
    assert {stage for stage in stages if module in modules_used_by(f"stages.{stage}")} == users


def test_words_that_look_like_numbers_stay_as_they_were_typed(tmp_path):
    typed = (
        "  demo:\n    synonyms: {2019: 007, 1.10: true, misc: null}\n    words: [007, 1.10, 1e3]\n"
    )
    text = (REPOSITORY / "params.yaml").read_text().replace("  demo:\n", typed)
    (tmp_path / "params.yaml").write_text(text)
    demo = load_params(tmp_path / "params.yaml").datasets["demo"]
    assert demo.synonyms == {"2019": "007", "1.10": "true", "misc": None}
    assert demo.words == ["007", "1.10", "1e3"]
