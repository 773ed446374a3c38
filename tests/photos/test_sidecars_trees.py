"""Tags arrive in their tree, a person's edits come back, and nothing of theirs changes."""

import re
import shutil

import pytest
from helpers import picture
from photo_managers import (
    DESCRIPTION,
    FIELDS,
    RELEASED,
    darktable,
    darktable_rewrite,
    describe,
    description_of,
    digikam_rewrite,
    exiftool,
    fields_of,
    immich_rewrite,
    keyword_fields,
    sidecar,
)

from tagsmith.photos.keywords import said_by_people
from tagsmith.photos.sidecars import write_tags

OSLO, HORSE = ("Places", "Norway", "Oslo"), ("Animals", "Horse")
COUNTRY, BIRD = ("Places", "Turkey"), ("Animals", "Birds", "Turkey")


@pytest.fixture
def photo(tmp_path):
    return describe(picture(tmp_path / "photo.jpg"))


def edit(photo, *changes):
    exiftool(*(f"-XMP:{change}" for change in changes), sidecar(photo))


@pytest.mark.parametrize(
    ("rewrite", "field", "separator"),
    [
        (darktable_rewrite, "HierarchicalSubject", "|"),
        (digikam_rewrite, "TagsList", "/"),
        (immich_rewrite, "TagsList", "/"),
    ],
)
def test_the_round_trip(photo, rewrite, field, separator):
    tags, cow = [OSLO, COUNTRY, BIRD, ("Style", "black/white")], ("Animals", "Cow")
    write_tags(photo, tags)
    rewrite(photo)
    shown = [separator.join(k) for k in (BIRD, HORSE, OSLO, COUNTRY, ("Style", "black∕white"))]
    assert fields_of(sidecar(photo))[field] == shown
    assert said_by_people(photo) == ([HORSE], [])
    edit(photo, f"{field}-={separator.join(COUNTRY)}", f"{field}+={separator.join(cow)}")
    rewrite(photo)
    for again in (tags, []):
        assert said_by_people(photo) == ([HORSE, cow], ["Places|Turkey"])
        write_tags(photo, again)
        kept = {HORSE, cow, *again[:3]} - {COUNTRY}
        assert set(fields_of(sidecar(photo))[field]) - {shown[-1]} == set(map(separator.join, kept))
        assert description_of(sidecar(photo)) == DESCRIPTION
    assert said_by_people(photo) == ([HORSE, cow], ["Places|Turkey"])
    assert set(fields_of(sidecar(photo))["Subject"]) <= {*HORSE, *cow}


def test_darktable_files_a_tag_under_its_parents(photo):
    write_tags(photo, [OSLO])
    assert darktable(photo)["Subject"] == sorted([*HORSE, *OSLO])
    darktable_rewrite(photo)
    assert fields_of(sidecar(photo))["HierarchicalSubject"] == ["Animals|Horse", "|".join(OSLO)]


def test_tags_and_rejections_of_earlier_releases_follow_their_word_into_the_tree(photo):
    shutil.copy(RELEASED, sidecar(photo))
    edit(photo, "TagsList-=cat")
    write_tags(photo, [("Pets", "cat"), ("Bands", "AC/DC")])
    assert keyword_fields(sidecar(photo))[:2] == [
        ["AC/DC", "Horse"],
        ["Animals|Horse", "Bands|AC∕DC"],
    ]
    assert said_by_people(photo) == ([HORSE], ["cat"])


def test_a_persons_keyword_keeps_out_what_it_says_but_not_a_namesake(photo):
    edit(photo, "HierarchicalSubject=Places|Turkey", "Subject=Turkey", "Subject=Oslo")
    write_tags(photo, [COUNTRY, BIRD, OSLO, "Places", "Turkey"])
    assert fields_of(sidecar(photo))["HierarchicalSubject"] == ["|".join(BIRD), "Places|Turkey"]
    write_tags(photo, [])
    assert keyword_fields(sidecar(photo))[:2] == [["Oslo", "Turkey"], ["Places|Turkey"]]


def test_a_persons_flat_keyword_is_not_taken_for_a_parent_of_ours(photo):
    edit(photo, "HierarchicalSubject=People|Ann", "Subject=Ann", "Subject=Norway")
    for tags in ([OSLO], []):
        write_tags(photo, tags)
        assert ("Norway",) in said_by_people(photo).keywords
    assert fields_of(sidecar(photo))["Subject"] == ["Ann", "Norway"]


def test_a_tag_stays_ours_when_bridge_writes_its_path_into_the_flat_list(photo):
    write_tags(photo, [OSLO])
    edit(photo, "Subject-=Oslo", f"Subject+={'|'.join(OSLO)}")
    assert said_by_people(photo) == ([HORSE], [])
    write_tags(photo, [])
    assert not sidecar(photo).exists()


@pytest.mark.parametrize(
    ("fields", "separator"), [(["Subject", "HierarchicalSubject"], "|"), (["TagsList"], "/")]
)
def test_a_persons_keyword_does_not_live_on_in_a_field_that_we_started(tmp_path, fields, separator):
    def keep(*keywords):
        spelled = {"Subject": lambda keyword: keyword[-1], fields[-1]: separator.join}
        return [f"{field}={spelled[field](keyword)}" for field in fields for keyword in keywords]

    edit(photo := picture(tmp_path / "a.jpg"), *keep(HORSE, ("Pets", "cat"), ("Ann",)))
    write_tags(photo, [OSLO])
    edit(photo, *keep(("Animals", "cat"), ("Ann",), OSLO))
    for tags in ([OSLO], []):
        assert sorted(said_by_people(photo).keywords) == [("Animals", "cat"), ("Ann",)]
        write_tags(photo, tags)
        assert not {"Horse", "Pets"} & set(re.findall(r"\w+", sidecar(photo).read_text()))
    assert [name for name in FIELDS if fields_of(sidecar(photo))[name]] == fields


def test_a_keyword_that_a_manager_moved_in_the_sidecar_is_not_in_two_places(photo):
    edit(photo, "HierarchicalSubject=Farm|Horse", "Subject=Horse")
    for tags in ([OSLO], []):
        write_tags(photo, tags)
        assert said_by_people(photo) == ([("Farm", "Horse")], [])
