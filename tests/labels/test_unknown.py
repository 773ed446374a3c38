"""What a word that is left off a photo means."""

import json

import pytest
from helpers import TAGSMITH, picture, run

from tagsmith import Project, TagsmithError

Y, N, U = 1, 0, -1


@pytest.fixture
def cells(tmp_path):
    """Photos a to d, by the words cat and dog."""
    for number, name in enumerate("abcd"):
        picture(tmp_path / f"photos/{name}.jpg", number)

    def cells(table, **options):
        (tmp_path / "labels.csv").write_text(table.replace(" ", "\n"))
        project = Project.create(
            tmp_path / "p", tmp_path / "photos", tmp_path / "labels.csv", **options
        )
        return project.manifest().targets().tolist()

    return cells


LIST, TICKS = "image,tags a,cat b,dog c,", "image,cat,dog a,1,0 b,0,1 c,0,0"


@pytest.mark.parametrize(
    ("table", "unlisted", "expected"),
    [
        (LIST, None, [[Y, U], [U, Y], [U, U]]),
        (LIST, "no", [[Y, N], [N, Y], [N, N]]),
        (TICKS, None, [[Y, N], [N, Y], [N, N]]),
        (TICKS, "unknown", [[Y, U], [U, Y], [U, U]]),
        ("image,cat,dog a,1,0 b,0,1 c,,", None, [[Y, N], [N, Y], [U, U]]),
        ("image,cat,dog a,x, b,,x c,,", None, [[Y, N], [N, Y], [U, U]]),
        ("image,cat,dog a,1,-1 b,-1,1 c,-1,-1", None, [[Y, N], [N, Y], [N, N]]),
        ("image,cat,dog a,1,0 b,,1 c,0,", None, [[Y, N], [U, Y], [N, U]]),
        ("image,cat,dog a,1,0 b,,1 c,0,", "no", [[Y, N], [N, Y], [N, N]]),
        (
            "ImageID,LabelName,Confidence a,cat,1 a,dog,0 b,dog,1 c,cat,0",
            None,
            [[Y, N], [U, Y], [N, U]],
        ),
    ],
)
def test_it_follows_the_table_and_an_unlisted_photo_is_unknown(cells, table, unlisted, expected):
    assert cells(table, unlisted=unlisted) == [*expected, [U, U]]


def test_finished_labels_say_nothing_of_a_word_that_they_do_not_know(cells):
    assert cells(TICKS, words=["owl"])[0] == [Y, N, U]


def test_zeros_beside_minus_ones_are_ambiguous(cells):
    with pytest.raises(TagsmithError, match="both 0 and -1"):
        cells("image,cat,dog a,1,0 b,-1,1 c,0,1")


def test_inspect_says_what_it_assumed_and_what_was_denied(cells, tmp_path):
    cells("image,cat,dog a,1,0 b,,1 c,0,")
    command = [*TAGSMITH, "inspect", "--images", "photos", "--labels", "labels.csv"]
    assert "left off a photo is unknown" in run(tmp_path, *command).stdout
    assert json.loads(run(tmp_path, *command, "--json").stdout) == {
        "images": {"a.jpg": ["cat"], "b.jpg": ["dog"], "c.jpg": []},
        "problems": [],
        "unlisted": "unknown",
        "no": {"a.jpg": ["dog"], "c.jpg": ["cat"]},
    }
