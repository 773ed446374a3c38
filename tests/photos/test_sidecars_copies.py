"""A sidecar of ours hides nothing that the photo holds."""

import shutil

import pytest
from helpers import picture
from photo_managers import (
    DESCRIPTION,
    RELEASED,
    RELEASED_TAGS,
    darktable,
    darktable_rewrite,
    describe,
    description_of,
    exiftool,
    fields_of,
    keyword_fields,
    program,
    sidecar,
)

from tagsmith.photos.keywords import keywords_by_people, rejected_by_people
from tagsmith.photos.sidecars import write_tags


@pytest.fixture
def bare(tmp_path):
    return picture(tmp_path / "photo.jpg")


@pytest.fixture
def photo(bare):
    return describe(bare)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic"])
def test_a_new_sidecar_carries_the_photos_xmp_until_untag_removes_it(tmp_path, suffix):
    photo = describe(picture(tmp_path / f"a.{suffix}"))
    original = photo.read_bytes()
    assert write_tags(photo, ["cat"])
    assert description_of(sidecar(photo)) == DESCRIPTION
    assert not write_tags(photo, ["cat"])
    assert write_tags(photo, [])
    assert not write_tags(photo, [])
    assert list(tmp_path.iterdir()) == [photo]
    assert photo.read_bytes() == original


@pytest.mark.parametrize(
    ("inside", "copied"),
    [
        (
            "IPTC:ObjectName=Gård IPTC:Caption-Abstract=Old IPTC:By-line=Ann IPTC:By-line=Bo",
            {"Title": "Gård", "Description": "Old", "Creator": ["Ann", "Bo"]},
        ),
        (
            "EXIF:Rating=2 EXIF:ImageDescription=Ферма EXIF:Artist=Åse EXIF:Copyright=Ours",
            {"Rating": 2, "Description": "Ферма", "Creator": "Åse", "Rights": "Ours"},
        ),
        ("XPTitle=農場 XPAuthor=Ann", {"Title": "農場", "Creator": "Ann"}),
        ("EXIF:UserComment=Old", {"Description": "Old"}),
        ("EXIF:UserComment=Ферма", {"Description": "Ферма"}),
        ("XMP:Rights=xmp IPTC:CopyrightNotice=iptc EXIF:Copyright=exif", {"Rights": "xmp"}),
        ("IPTC:CopyrightNotice=iptc EXIF:Copyright=exif", {"Rights": "iptc"}),
        ("EXIF:ImageDescription=DSC", {}),
    ],
)
def test_iptc_and_exif_fill_what_xmp_lacks(bare, inside, copied):
    exiftool(*(f"-{assignment}" for assignment in inside.split()), bare)
    write_tags(bare, ["cat"])
    assert description_of(sidecar(bare)) == copied


def test_odd_texts_and_damaged_exif_do_not_stop_tagging(tmp_path):
    photo = picture(tmp_path / "a.jpg", exif=b"Exif\0\0not a TIFF header")
    cyrillic = ("-charset", "iptc=Cyrillic", "-IPTC:Caption-Abstract=Старая ферма")
    exiftool("-m", *cyrillic, "-IPTC:ObjectName=a\x0bb\x01", photo)
    write_tags(photo, ["cat"])
    assert description_of(sidecar(photo)) == {"Title": "ab", "Description": "Старая ферма"}


def test_extended_xmp_is_copied(bare):
    exiftool(f"-XMP:Description={(long := 'word ' * 20_000 + 'end')}", "-XMP:Rating=4", bare)
    assert bare.read_bytes().count(b"/xmp/extension/") > 1
    write_tags(bare, ["cat"])
    written = fields_of(sidecar(bare))
    assert (written["Rating"], written["Description"]) == (4, long)
    assert "HasExtendedXMP" not in written


def test_what_would_mislead_is_not_copied(photo):
    misleading = ("tiff:Orientation#=6", "crs:Exposure2012=1", "GCamera:MicroVideoOffset=9")
    exiftool(*(f"-XMP-{assignment}" for assignment in misleading), photo)
    write_tags(photo, ["cat"])
    assert description_of(sidecar(photo)) == DESCRIPTION
    assert not {"Orientation", "Exposure2012", "MicroVideoOffset"} & set(fields_of(sidecar(photo)))


def test_copies_follow_the_photo_unless_a_person_changed_them(photo):
    write_tags(photo, ["cat"])
    exiftool("-XMP:Title=Mine", "-XMP:Creator=", "-XMP:City=Mine", sidecar(photo))
    changes = ("Rating=2", "Label=", "Title=New", "Creator=New", "City=New", "Country=New")
    exiftool(*(f"-XMP:{change}" for change in changes), photo)
    for tags in (["cat"], [], ["dog"]):
        assert write_tags(photo, tags)
        written = fields_of(sidecar(photo))
        shown = [written.get(change.split("=")[0]) for change in changes]
        assert shown == [2, None, "Mine", None, "Mine", "New"]


def test_copied_keywords_follow_the_photo(photo):
    write_tags(photo, ["cat"])
    exiftool("-XMP:Subject=Cow", "-XMP:HierarchicalSubject=Farm|Cow", photo)
    assert keywords_by_people(photo) == [("Farm", "Cow")]
    assert write_tags(photo, ["cat"])
    assert keyword_fields(sidecar(photo)) == [[k, "cat"] for k in ("Cow", "Farm|Cow", "Farm/Cow")]


def test_a_copied_keyword_that_a_person_deleted_stays_deleted_until_they_add_it(photo):
    write_tags(photo, ["cat"])
    exiftool("-XMP:TagsList-=Animals/Horse", sidecar(photo))
    for tags in (["cat", "horse"], [], ["cat"]):
        write_tags(photo, tags)
        assert keyword_fields(sidecar(photo)) == [tags[:1]] * 3
        assert keywords_by_people(photo) == []
    exiftool("-XMP:TagsList+=Animals/Horse", sidecar(photo))
    write_tags(photo, [])
    assert keywords_by_people(photo) == [("Animals", "Horse")]


@pytest.mark.parametrize("edit", ["Rating=5", "Title=", "City=Oslo", "Subject+=Ann"])
def test_untag_keeps_a_sidecar_with_a_persons_work(photo, edit):
    write_tags(photo, ["cat"])
    exiftool(f"-XMP:{edit}", sidecar(photo))
    before = description_of(sidecar(photo))
    write_tags(photo, [])
    assert description_of(sidecar(photo)) == before
    assert fields_of(sidecar(photo))["TagsList"] == ["Animals/Horse"]


def test_writing_the_same_values_in_another_form_is_no_persons_work(photo):
    face = "{Area={X=0.5,Y=0.5,W=0.1,H=0.1},Name=Ann,Type=Face}"
    exiftool(f"-XMP-mwg-rs:RegionInfo={{RegionList=[{face}]}}", "-XMP:Title-de=Hof", photo)
    write_tags(photo, ["cat"])
    exiftool("-api", "Compact=Shorthand", "-XMP:Rating=4", "-XMPToolkit=other", sidecar(photo))
    written = fields_of(sidecar(photo))
    assert (written["RegionName"], written["Title-de"]) == ("Ann", "Hof")
    write_tags(photo, [])
    assert not sidecar(photo).exists()


def test_a_persons_sidecar_gets_no_properties_and_is_never_removed(photo):
    exiftool("-XMP:Subject=Horse", sidecar(photo))
    for tags in (["cat"], ["dog"], [], []):
        write_tags(photo, tags)
        assert description_of(sidecar(photo)) == {}
    assert b"tagsmith" not in sidecar(photo).read_bytes()
    assert keyword_fields(sidecar(photo)) == [["Horse"], ["Animals|Horse"], ["Animals/Horse"]]


def test_a_sidecar_beside_a_shared_one_carries_that_too(photo):
    exiftool("-XMP:Rating=2", photo.with_suffix(".xmp"))
    picture(photo.with_suffix(".png"))
    write_tags(photo, ["cat"])
    assert description_of(sidecar(photo)) == DESCRIPTION | {"Rating": 2}


def test_a_released_sidecar_opens_whole_and_is_mended(photo):
    shutil.copy(RELEASED, sidecar(photo))
    assert (keywords_by_people(photo), rejected_by_people(photo)) == ([("Animals", "Horse")], [])
    assert write_tags(photo, RELEASED_TAGS)
    mended = keyword_fields(sidecar(photo))
    assert description_of(sidecar(photo)) == DESCRIPTION
    sidecar(photo).unlink()
    write_tags(photo, RELEASED_TAGS)
    assert mended == keyword_fields(sidecar(photo))


@pytest.mark.parametrize("was_untagged", [False, True])
def test_untag_removes_a_released_sidecar(photo, was_untagged):
    lines = RELEASED.read_text().splitlines()
    if was_untagged:
        tags = "".join(f"<rdf:li>{tag}</rdf:li>" for tag in RELEASED_TAGS)
        lines = [line.replace(tags, "") for line in lines if "tagsmith" not in line]
    sidecar(photo).write_text("\n".join(lines))
    assert write_tags(photo, [])
    assert not sidecar(photo).exists()


def test_untag_mends_a_released_sidecar_that_holds_a_persons_work(photo):
    shutil.copy(RELEASED, sidecar(photo))
    exiftool("-XMP:Subject+=Ann", "-XMP:TagsList-=cat", sidecar(photo))
    write_tags(photo, [])
    assert description_of(sidecar(photo)) == DESCRIPTION
    assert fields_of(sidecar(photo))["Subject"] == ["Ann", "Horse"]
    assert rejected_by_people(photo) == ["cat"]


def test_released_tags_leave_the_sidecar_of_a_raw_file(photo):
    photo.with_suffix(".CR2").write_bytes(b"raw")
    of_raw = shutil.copy(RELEASED, photo.with_suffix(".xmp"))
    exiftool("-XMP:Subject-=cat", of_raw)
    write_tags(photo, ["cat", "dog"])
    assert keyword_fields(of_raw) == [["Horse"], ["Animals|Horse"], ["Animals/Horse"]]
    assert fields_of(sidecar(photo))["Subject"] == ["Horse", "dog"]


@pytest.mark.parametrize("source", ["xmp", "iptc and exif", "released"])
def test_darktable_shows_the_same_with_our_sidecar_as_without(bare, source):
    if source == "iptc and exif":
        texts = ("-EXIF:Artist=Ann", "-IPTC:CopyrightNotice=Ours", "-EXIF:UserComment=Old")
        exiftool(*texts, "-IPTC:Keywords=Horse", bare)
    else:
        describe(bare)
    alone = darktable(bare)
    assert {"Creator", "Rights", "Description"} <= set(alone)
    if source == "released":
        shutil.copy(RELEASED, sidecar(bare))
    for tags in (["cat"], []):
        write_tags(bare, tags)
        shown = darktable(bare)
        assert list(map(shown.get, DESCRIPTION)) == list(map(alone.get, DESCRIPTION))
        assert shown["Subject"] == [*alone["Subject"], *tags]


def test_copies_still_follow_the_photo_after_darktable_rewrote_them(photo):
    write_tags(photo, ["cat"])
    darktable_rewrite(photo)
    rewritten = fields_of(sidecar(photo))
    assert (rewritten["Colorlabels"], rewritten["Tags"]) == (0, "cat")  # red, and our record
    exiftool("-XMP:Rating=2", "-XMP:Title=New", "-XMP:Subject=", "-HierarchicalSubject=", photo)
    write_tags(photo, ["dog"])
    assert description_of(sidecar(photo)) == DESCRIPTION | {"Rating": 2, "Title": "New"}
    assert keyword_fields(sidecar(photo)) == [["dog"]] * 3


def test_an_export_from_darktable_is_not_developed_twice(photo):
    write_tags(photo, ["cat"])
    export, home = photo.with_name("export.jpg"), photo.parent / "darktable"
    program("darktable-cli", photo, export, "--core", "--configdir", home, "--cachedir", home)
    assert "HistoryOperation" in fields_of(export)
    write_tags(export, ["dog"])
    assert b"darktable" not in sidecar(export).read_bytes()
    assert description_of(sidecar(export)) == DESCRIPTION
    assert keywords_by_people(export) == [("Animals", "Horse")]
