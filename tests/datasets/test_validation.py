from helpers import manifest_of

from tagsmith.datasets.catalogue import Benchmark
from tagsmith.datasets.checks import checks_for
from tagsmith.datasets.validation import validate


def test_each_fault_is_found_and_its_rows_are_named(tmp_path):
    manifest = manifest_of(
        [["cat"], ["<b>x</b>"], ["Cat"], ["cat"]],
        ["train", "train", "test", "train"],
        vocabulary=["cat", "Cat"],
        id=["a.jpg", "b.jpg", "c.jpg", "b.jpg"],
        hash=["same", "b", "same", "d"],
        group=[0, 1, 0, 2],
    )
    findings = validate(checks_for(manifest, Benchmark({"images": 5, "test images": 1})), tmp_path)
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
    pages = "".join(path.read_text() for path in tmp_path.rglob("*.html"))
    assert "&lt;b&gt;x" in pages
    assert "<b>x</b>" not in pages
