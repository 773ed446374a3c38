from helpers import manifest_of, offline_page

from tagsmith.datasets.catalogue import Benchmark
from tagsmith.datasets.checks import checks_for
from tagsmith.datasets.validation import validate
from tagsmith.evaluation.pages import validation_page


def test_each_fault_is_found_and_its_rows_are_named(tmp_path):
    manifest = manifest_of(
        [["cat"], ["<b>x</b>"], ["Cat"], ["cat"]],
        ["train", "train", "test", "train"],
        vocabulary=["cat", "Cat"],
        id=["a.jpg", "b.jpg", "c.jpg", "b.jpg"],
        hash=["same", "b", "same", "d"],
        group=[0, 1, 0, 2],
    )
    findings = validate(checks_for(manifest, Benchmark({"images": 5, "test images": 1})))
    failed = {f.claim: (f.gates, f.rows) for f in findings if f.failures}
    copies = ["a.jpg (train)", "c.jpg (test)"]
    assert failed == {
        "ids are unique": (True, ["b.jpg", "b.jpg"]),
        "labels are in the vocabulary": (True, ["b.jpg"]),
        "no label has two spellings": (True, ["cat", "Cat"]),
        "no split is empty": (True, ["val"]),
        "no image's content is in two splits": (True, copies),
        "there are 5 images": (True, ["4 images"]),
        "every label has a training image": (False, ["Cat"]),
        "no near-duplicates lie in two splits": (False, copies),
    }


def test_the_page_works_offline_names_the_images_and_keeps_text_as_text(tmp_path):
    name, word = "<b>a</b> & $b.jpg", "R&D <i>"
    manifest = manifest_of([[word]] * 3, ["val", "test", "val"], id=[name, "b.jpg", name])
    page = tmp_path / "index.html"
    page.write_text(validation_page("toy", validate(checks_for(manifest, None))), encoding="utf-8")
    with offline_page(page) as shown:
        assert {name, word} <= set(shown.locator("li").all_inner_texts())
        assert "Failed: ids are unique" in shown.inner_text("body")
