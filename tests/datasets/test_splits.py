import shutil

import numpy as np
import pytest
from helpers import picture
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tagsmith.datasets.preparation import build_manifest
from tagsmith.datasets.settings import DatasetSettings, SplitSettings
from tagsmith.datasets.splits import assign_splits
from tagsmith.labels.annotations import Annotations, Entry
from tagsmith.labels.collection import collect

rows = st.lists(
    st.tuples(st.lists(st.sampled_from("abcdef"), unique=True), st.integers(0, 60)), min_size=1
)


def split(labels, groups=None, given=None, earlier=(), **settings):
    count = len(labels)
    return assign_splits(
        [str(number) for number in range(count)],
        labels,
        groups or range(count),
        given or [None] * count,
        [*earlier, *[None] * (count - len(earlier))],
        SplitSettings(**settings),
    )


@given(rows, rows)
def test_groups_stay_whole_and_images_keep_their_split_when_others_come(old, new):
    before = split(*zip(*old, strict=True))
    labels, groups = zip(*old, *new, strict=True)
    after = split(labels, groups, earlier=before)
    assert after[: len(old)] == before
    assert len(set(zip(groups, after, strict=True))) == len(set(groups))


@given(st.integers(0, 1000))
def test_labels_are_spread_in_proportion(seed):
    Y = np.random.default_rng(seed).random((400, 8)) < np.geomspace(0.01, 0.4, 8)
    splits = np.array(split([list(map(str, np.flatnonzero(row))) for row in Y], seed=seed))
    for name in ("val", "test"):
        assert abs(np.sum(splits == name) - 60) <= 4
        assert (np.abs(Y[splits == name].sum(axis=0) - 0.15 * Y.sum(axis=0)) <= 4).all()
    assert (Y[splits == "train"].any(axis=0) == Y.any(axis=0)).all()


def test_the_seed_decides():
    labels = [["a"]] * 50
    assert split(labels, seed=1) == split(labels, seed=1) != split(labels, seed=2)


def test_a_given_test_split_is_kept_and_validation_is_carved_from_training():
    splits = split([["a"]] * 120, given=["train"] * 100 + ["test"] * 20, val=0.1)
    assert splits[100:] == ["test"] * 20
    assert (splits.count("val"), splits.count("test")) == (10, 20)


@pytest.fixture
def prepare(tmp_path):
    def prepare(**settings):
        photos = tmp_path / "photos"
        names = sorted(path.relative_to(photos).as_posix() for path in photos.rglob("*.*"))
        collection = collect(photos, Annotations("", [Entry(name, ["a"]) for name in names]), {})
        manifest = build_manifest(collection, DatasetSettings(**settings), tmp_path / "ledger.txt")
        return manifest.images.set_index("id")

    for number in range(30):
        picture(tmp_path / f"photos/{number // 3}/{number}.png", number, size=(300, 200))
    return prepare


def test_copies_and_near_copies_share_a_group_and_nothing_else_does(prepare, tmp_path):
    shutil.copy(tmp_path / "photos/0/0.png", tmp_path / "photos/copy.png")
    Image.open(tmp_path / "photos/0/0.png").resize((150, 100)).save(tmp_path / "photos/small.jpg")
    for colour in ("red", "blue"):
        Image.new("RGB", (50, 50), colour).save(tmp_path / f"photos/{colour}.jpg")
    images = prepare()
    assert images.loc[["0/0.png", "copy.png", "small.jpg"], "group"].nunique() == 1
    assert images["group"].nunique() == 32


def test_folders_stay_together_on_request(prepare):
    images = prepare(split={"keep_together": "folders"})
    assert (images.groupby(images.index.str[0])["split"].nunique() == 1).all()
    assert images["split"].nunique() == 3


def test_the_ledger_holds_splits_through_additions_and_renames(prepare, tmp_path):
    before = prepare()
    (tmp_path / "photos").rename(tmp_path / "old")
    for number in range(30, 50):
        picture(tmp_path / f"photos/{number}.png", number)
    (tmp_path / "old").rename(tmp_path / "photos/old")
    assert list(prepare().loc["old/" + before.index, "split"]) == list(before["split"])


def test_photos_that_are_away_for_a_run_come_back_to_their_splits(prepare, tmp_path):
    before = prepare()
    for folder in "02468":
        (tmp_path / "photos" / folder).rename(tmp_path / folder)
    picture(tmp_path / "photos/new.png", 99)
    prepare()
    for folder in "02468":
        (tmp_path / folder).rename(tmp_path / "photos" / folder)
    assert prepare().loc[before.index, "split"].equals(before["split"])
