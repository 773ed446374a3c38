from itertools import permutations

import pytest

from tagsmith.datasets.ledger import Ledger
from tagsmith.datasets.settings import SplitSettings
from tagsmith.photos.inventory import PhotoFacts


@pytest.mark.parametrize(("ours", "theirs"), list(permutations(["train", "val", "test"], 2)))
def test_a_photo_that_two_branches_placed_never_tests_a_model_that_learned_from_it(
    tmp_path, ours, theirs
):
    photo, settings = PhotoFacts(identity="a" * 32, file_hash="b" * 32), SplitSettings()
    for split in (ours, theirs):
        Ledger(tmp_path / split, settings).record([("a.jpg", photo, split)])
    (union := tmp_path / "union").write_text(
        "".join((tmp_path / s).read_text() for s in (ours, theirs))
    )
    expected = "train" if "train" in (ours, theirs) else "val"
    assert Ledger(union, settings).split_of("a.jpg", photo) == expected
