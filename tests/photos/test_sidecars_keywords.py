"""Whose a keyword is, after people and their managers have been at a sidecar."""

import shutil

import pytest
from helpers import picture
from photo_managers import (
    FIELDS,
    RELEASED,
    darktable,
    darktable_rewrite,
    digikam_rewrite,
    exiftool,
    fields_of,
    immich_rewrite,
    keyword_fields,
    sidecar,
)

from tagsmith.photos.keywords import keywords_by_people, said_by_people
from tagsmith.photos.sidecars import write_tags

AWKWARD = ["AC/DC", "a|b", "Smith, John", "x/y|z, w"]
rewrites = pytest.mark.parametrize("rewrite", [digikam_rewrite, immich_rewrite, darktable_rewrite])
managers_fields = pytest.mark.parametrize(
    "fields", [FIELDS, FIELDS[:2], FIELDS[2:], FIELDS[:1]], ids=["all", "darktable", "Immich", "dc"]
)


@pytest.fixture
def photo(tmp_path):
    return picture(tmp_path / "photo.jpg")


def edit(photo, fields, change):
    exiftool(*(f"-XMP:{field}{change}" for field in fields), sidecar(photo))


@pytest.mark.parametrize("field", ["XMP:Subject", "IPTC:Keywords", "XPKeywords"])
@pytest.mark.parametrize("has_sidecar", [False, True])
def test_a_keyword_put_into_the_photo_is_a_persons_though_we_gave_it_too(photo, field, has_sidecar):
    if has_sidecar:
        edit(photo, FIELDS, "=Ann")
    write_tags(photo, ["cat", "sun"])
    exiftool(f"-{field}=cat", photo)
    assert ("cat",) in keywords_by_people(photo)
    write_tags(photo, ["sun"])
    assert all("cat" in field for field in keyword_fields(sidecar(photo)))


def test_our_tags_stay_ours_when_copied_into_a_photo_with_their_record(photo):
    exiftool("-XMP:Subject=Ann", photo)
    write_tags(photo, ["cat"])
    export = picture(photo.with_name("export.jpg"), xmp=sidecar(photo).read_bytes())
    assert said_by_people(export) == ([("Ann",)], [])


@managers_fields
@pytest.mark.parametrize("others", [[], ["cat"]])
def test_a_deleted_tag_is_rejected_for_good(photo, fields, others):
    write_tags(photo, [*others, "sun"])
    assert said_by_people(photo) == ([], [])
    edit(photo, fields, "-=sun")
    assert said_by_people(photo) == ([], ["sun"])
    for tags in (["sea", "sun"], ["sea"], [], ["Sun"]):
        write_tags(photo, tags)
        assert keyword_fields(sidecar(photo)) == [[tag for tag in tags if tag == "sea"]] * 3
        assert said_by_people(photo) == ([], ["sun"])


@managers_fields
def test_adding_a_rejected_tag_again_makes_it_a_persons(photo, fields):
    write_tags(photo, ["cat", "sun"])
    edit(photo, fields, "-=sun")
    write_tags(photo, ["cat", "sun"])
    edit(photo, fields, "+=sun")
    for tags in (["cat", "sun"], []):
        assert said_by_people(photo) == ([("sun",)], [])
        write_tags(photo, tags)
    assert said_by_people(photo) == ([("sun",)], [])


def test_a_tag_filed_under_a_parent_is_a_persons(photo):
    write_tags(photo, ["cat"])
    exiftool("-XMP:HierarchicalSubject=Pets|cat", "-XMP:Subject+=Pets", sidecar(photo))
    assert said_by_people(photo) == ([("Pets", "cat")], [])
    write_tags(photo, [])
    assert said_by_people(photo) == ([("Pets", "cat")], [])
    assert fields_of(sidecar(photo))["Subject"] == ["Pets", "cat"]


def test_a_field_that_a_person_emptied_is_not_filled_again(photo):
    edit(photo, FIELDS, "=Ann")
    write_tags(photo, ["cat"])
    edit(photo, ["TagsList"], "=")
    write_tags(photo, ["cat", "dog"])
    assert fields_of(sidecar(photo))["TagsList"] == ["dog"]


@rewrites
def test_a_tag_with_a_separator_stays_one_word(photo, rewrite):
    write_tags(photo, AWKWARD)
    rewrite(photo)
    _, in_darktable, in_digikam = keyword_fields(sidecar(photo))
    assert len(in_darktable) == len(in_digikam) == len(AWKWARD)
    assert not set("/|,") & set("".join([*in_darktable, *in_digikam]))
    assert said_by_people(photo) == ([], [])
    write_tags(photo, [])
    assert not sidecar(photo).exists() or keyword_fields(sidecar(photo)) == [[]] * 3


@rewrites
@pytest.mark.parametrize("place", [lambda photo: photo, sidecar], ids=["inside", "sidecar"])
def test_a_persons_word_with_a_separator_stays_one_word(photo, rewrite, place):
    words = ("Subject=Paris, Texas", "Subject=black/white")
    paths = ("HierarchicalSubject=Paris, Texas", "HierarchicalSubject=Style|black/white")
    exiftool(*(f"-XMP:{assignment}" for assignment in (*words, *paths)), place(photo))
    write_tags(photo, ["cat"])
    rewrite(photo)
    for tags in (["dog"], []):
        assert sorted(keywords_by_people(photo)) == [("Paris, Texas",), ("Style", "black/white")]
        write_tags(photo, tags)


@rewrites
def test_released_tags_that_a_manager_split_are_put_together(photo, rewrite):
    shutil.copy(RELEASED, sidecar(photo))
    rewrite(photo)
    assert said_by_people(photo) == ([("Animals", "Horse")], [])
    write_tags(photo, [])
    flat, *filed = keyword_fields(sidecar(photo))
    assert set(flat) - {"Animals"} == {"Horse"}
    assert filed == [["Animals|Horse"], ["Animals/Horse"]]


def test_a_persons_word_is_not_taken_for_a_piece(photo):
    write_tags(photo, ["Paris, Texas"])
    edit(photo, FIELDS[:2], "=Paris")
    write_tags(photo, ["Paris, Texas"])
    assert said_by_people(photo) == ([("Paris",)], ["Paris, Texas"])
    exiftool("-XMP:Subject=black/white", photo)
    edit(photo, FIELDS, "=white")
    assert keywords_by_people(photo) == [("black/white",), ("white",)]


def test_darktable_shows_each_tag_as_one(photo):
    write_tags(photo, AWKWARD)
    assert len(shown := darktable(photo)["Subject"]) == len(AWKWARD)
    assert sorted(map(len, shown)) == sorted(map(len, AWKWARD))


def test_a_managers_sidecar_does_not_get_back_the_keywords_that_it_dropped(photo):
    exiftool("-XMP:Subject=Bo", photo)
    edit(photo, FIELDS, "=Ann")
    write_tags(photo, ["cat"])
    exiftool("-XMP:Subject+=cat", photo)
    write_tags(photo, ["cat"])
    assert not write_tags(photo, ["cat"])
    assert keyword_fields(sidecar(photo)) == [["Ann", "cat"]] * 3


def test_a_persons_keyword_outlives_a_copy_of_the_same_word(photo):
    write_tags(photo, ["sun"])
    edit(photo, FIELDS, "+=cat")
    for inside in ("Pets|cat", ""):
        exiftool(f"-XMP:HierarchicalSubject={inside}", photo)
        write_tags(photo, [])
        assert not write_tags(photo, [])
    assert keywords_by_people(photo) == [("cat",)]
