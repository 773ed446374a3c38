import os
import tempfile
from pathlib import Path

import pytest
from helpers import picture
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from photo_managers import FIELDS, exiftool, fields_of
from photos.fuzzing import outcome

from tagsmith import TagsmithError
from tagsmith.labels.options import LabelOptions
from tagsmith.labels.reading import read_labels
from tagsmith.photos.keywords import keywords_by_people
from tagsmith.photos.sidecar_files import sidecars_of
from tagsmith.photos.sidecars import write_tags
from tagsmith.photos.xmp import values_of


@pytest.fixture
def photo(tmp_path):
    return picture(tmp_path / "photo.jpg")


def test_tags_join_embedded_keywords_in_every_field_and_the_photo_is_untouched(photo):
    exiftool("-IPTC:Keywords=café", "-XMP-lr:HierarchicalSubject=Places|Oslo", photo)
    original = photo.read_bytes()
    assert write_tags(photo, ["<b>&", "oslo"])
    written = fields_of(f"{photo}.xmp")
    assert written["Subject"] == ["<b>&", "Oslo", "café"]
    assert written["HierarchicalSubject"] == ["<b>&", "Places|Oslo", "café"]
    assert written["TagsList"] == ["<b>&", "Places/Oslo", "café"]
    assert photo.read_bytes() == original


def test_an_existing_sidecar_keeps_all_else_through_replacing_and_removing(photo):
    sidecar = photo.with_suffix(".xmp")
    exiftool("-XMP:Subject=Ann", "-XMP:Rating=4", "-XMP:Title=Harbour", sidecar)
    sidecar.chmod(0o640)
    for tags in (["cat", "dog"], ["dog", "sea"], []):
        assert write_tags(photo, tags)
        written = fields_of(sidecar)
        filed = ["Ann", *tags] if tags else []
        assert [written[name] for name in FIELDS] == [["Ann", *tags], filed, filed]
        assert (written["Rating"], written["Title"]) == (4, "Harbour")
    assert sorted(path.name for path in photo.parent.iterdir()) == ["photo.jpg", "photo.xmp"]
    assert sidecar.stat().st_mode & 0o777 == 0o640


def test_only_peoples_keywords_are_learned_from(photo):
    machine_tagged = picture(photo.with_name("other.jpg"))
    exiftool("-XMP:Subject=Ann", photo)
    for path in (photo, machine_tagged):
        write_tags(path, ["cat", "Ann"])
    annotations = read_labels(photo.parent, None, LabelOptions())
    assert [(entry.image, entry.labels) for entry in annotations.entries] == [
        ("photo.jpg", ["Ann"])
    ]


@pytest.mark.parametrize("suffix", ["png", "tif", "webp", "heic"])
def test_keywords_are_read_from_other_formats(tmp_path, suffix):
    exiftool("-XMP:Subject=Ann", path := picture(tmp_path / f"a.{suffix}"))
    assert keywords_by_people(path) == [("Ann",)]


@pytest.mark.parametrize("content", ["<x:xmpmeta", "<notes/>"])
def test_a_sidecar_that_does_not_parse_is_left_alone(photo, content):
    (sidecar := Path(f"{photo}.xmp")).write_text(content)
    with pytest.raises(TagsmithError, match="not"):
        write_tags(photo, ["cat"])
    assert sidecar.read_text() == content


def test_two_photos_of_one_name_do_not_fight_over_a_sidecar(photo):
    exiftool("-XMP:Subject=Ann", photo.with_suffix(".xmp"))
    twin = picture(photo.with_suffix(".png"))
    write_tags(photo, ["cat"])
    write_tags(twin, ["dog"])
    assert [fields_of(f"{p}.xmp")["Subject"] for p in (photo, twin)] == [
        ["Ann", "cat"],
        ["Ann", "dog"],
    ]


words = st.lists(st.sampled_from(["cat", "AC/DC", "a|b", "é", "<&>", "Smith, John"]), unique=True)


@given(words, st.lists(words, min_size=1, max_size=4))
def test_merging_keeps_peoples_keywords_and_a_second_run_changes_nothing(theirs, rounds):
    with tempfile.TemporaryDirectory() as folder:
        photo = picture(Path(folder, "a.jpg"))
        items = "".join(f"<r:li><![CDATA[{word}]]></r:li>" for word in theirs)
        (sidecar := Path(folder, "a.xmp")).write_text(
            '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description>'
            f'<subject xmlns="http://purl.org/dc/elements/1.1/"><r:Bag>{items}</r:Bag></subject>'
            "<!-- kept --></r:Description></r:RDF>",
            encoding="utf-8",
        )
        for tags in rounds:
            write_tags(photo, tags)
            assert not write_tags(photo, tags)
            assert sorted(values_of(etree.parse(sidecar).getroot(), "dc:subject")) == sorted(
                {*theirs, *tags}
            )
            assert keywords_by_people(photo) == [(word,) for word in theirs]
        assert b"<!-- kept -->" in sidecar.read_bytes()


def test_a_slash_in_a_keyword_makes_no_new_one(photo):
    exiftool("-XMP-lr:HierarchicalSubject=Bands|AC/DC", photo)
    write_tags(photo, ["cat"])
    assert {keyword[-1] for keyword in keywords_by_people(photo)} == {"AC/DC"}


def test_a_tag_that_a_person_deleted_stays_deleted(photo):
    write_tags(photo, ["cat", "sun"])
    exiftool(*(f"-XMP:{field}-=sun" for field in FIELDS), sidecar := f"{photo}.xmp")
    write_tags(photo, ["sun", "sea"])
    assert fields_of(sidecar)["Subject"] == ["sea"]


@pytest.mark.parametrize("raw", ["CR2", "cr3", "Nef", "ARW", "dng", "RAF", "orf", "rW2", "PEF"])
def test_the_sidecar_of_a_raw_file_is_not_the_jpegs(photo, raw):
    photo.with_suffix(f".{raw}").write_bytes(b"raw")
    exiftool("-XMP:Subject=Ann", of_raw := photo.with_suffix(".xmp"))
    before = of_raw.read_bytes()
    write_tags(photo, ["cat"])
    assert of_raw.read_bytes() == before
    assert sidecars_of(photo) == [Path(f"{photo}.xmp")]
    assert fields_of(f"{photo}.xmp")["Subject"] == ["cat"]


def test_a_converted_photo_leaves_the_originals_sidecar_alone(photo):
    write_tags(photo, ["cat"])
    write_tags(converted := picture(Path(f"{photo}.png")), ["dog"])
    assert [fields_of(f"{p}.xmp")["Subject"] for p in (photo, converted)] == [["cat"], ["dog"]]


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid(), reason="needs to run as root")
def test_root_leaves_sidecars_to_their_owners(photo):
    os.chown(photo, 1234, 2345)
    write_tags(photo, ["cat"])
    sidecar = Path(f"{photo}.xmp")
    assert (sidecar.stat().st_uid, sidecar.stat().st_gid) == (1234, 2345)
    os.chown(sidecar, 3456, 4567)
    write_tags(photo, ["dog"])
    assert (sidecar.stat().st_uid, sidecar.stat().st_gid) == (3456, 4567)


def test_a_private_photo_gets_a_private_sidecar(photo):
    photo.chmod(0o400)
    write_tags(photo, ["cat"])
    assert Path(f"{photo}.xmp").stat().st_mode & 0o644 == 0o600


def test_a_read_only_sidecar_is_neither_changed_nor_removed(photo):
    write_tags(photo, ["cat"])
    (sidecar := Path(f"{photo}.xmp")).chmod(0o444)
    for tags in (["dog"], []):
        with pytest.raises(TagsmithError, match="read-only"):
            write_tags(photo, tags)
    assert fields_of(sidecar)["Subject"] == ["cat"]


def test_a_linked_sidecar_is_changed_through_the_link(photo):
    write_tags(photo, ["cat"])
    target = (link := Path(f"{photo}.xmp")).rename(photo.with_name("elsewhere"))
    link.symlink_to(target)
    write_tags(photo, [])
    assert link.is_symlink()
    assert b"cat" not in target.read_bytes()
    target.unlink()
    with pytest.raises(TagsmithError, match="broken link"):
        write_tags(photo, ["cat"])


@pytest.mark.parametrize(("before", "after"), [([], ["dog"]), (["cat"], ["dog"]), (["cat"], [])])
def test_an_edit_made_while_we_write_is_kept(photo, monkeypatch, before, after):
    write_tags(photo, before)
    sidecar, serialise = f"{photo}.xmp", etree.tostring

    def edit_once(*arguments, **options):
        monkeypatch.undo()
        exiftool("-XMP:Rating=5", sidecar)
        return serialise(*arguments, **options)

    monkeypatch.setattr(etree, "tostring", edit_once)
    write_tags(photo, after)
    written = fields_of(sidecar)
    assert (written.get("Rating"), written["Subject"]) == (5, after)


def test_damaged_metadata_is_read_or_refused():
    assert set(map(outcome, range(60))) == {"read", "refused"}
