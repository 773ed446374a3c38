"""`tag --embed` changes a photo's keywords and nothing else, and `untag` undoes it."""

import io
import json
import os
import shutil
import struct

import pytest
from helpers import STORED, picture
from photo_managers import (
    DESCRIPTION,
    darktable,
    describe,
    description_of,
    exiftool,
    fields_of,
    keyword_fields,
    lightroom_save,
    sidecar,
)
from PIL import Image, PngImagePlugin

from benchmarks.dng import write_dng
from tagsmith import TagsmithError
from tagsmith.cli.tagging import tag, untag
from tagsmith.photos.identity import Photo
from tagsmith.photos.in_file import rewriting
from tagsmith.photos.keywords import said_by_people
from tagsmith.photos.tag_writing import give_tags

OSLO, HORSE = ("Places", "Norway", "Oslo"), ("Animals", "Horse")
formats = pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])


@pytest.fixture
def photo(tmp_path):
    return picture(tmp_path / "photo.jpg")


def embed(photo, *tags):
    return give_tags(photo, tags, xmp=False, embed=True)


def everything_in(photo):
    """As exiftool reads it, without where things lie."""
    ignored = ("--System:all", "--StripOffsets", "--ThumbnailOffset", "--MPImageStart")
    [found] = json.loads(exiftool("-json", "-a", "-u", "-b", "-G1", "-G1:4", *ignored, photo))
    return {name: value for name, value in found.items() if "Toolkit" not in name}


def changes(before, after):
    return {name.split(":")[-1] for name in before | after if before.get(name) != after.get(name)}


def with_maker_note(path, windows_keywords=""):
    """A Canon's, whose offsets count from the start of Exif, with bytes that no field explains."""
    exif = Image.Exif()
    exif.update({0x010F: "Canon", 0x0110: "Canon EOS 20D", 0x0112: 6})
    exif[0x9C9E] = f"{windows_keywords}\0".encode("utf-16-le")
    note = struct.pack(">HHHI4sI", 1, 0x0009, 2, 3, b"Bo\0?", 0) + b"unexplained"
    exif.get_ifd(0x8769).update({0x927C: note, 0x9003: "2020:01:02 03:04:05"})
    return picture(path, exif=exif), note


@formats
def test_only_the_keywords_change_and_untag_brings_them_back(tmp_path, suffix):
    photo = describe(picture(tmp_path / f"a.{suffix}", dpi=(300, 300)))
    exiftool("-EXIF:Artist=Åse", "-GPSLatitude=59.9", "-IPTC:City=Oslo", "-Comment=Hi", photo)
    before, identity = everything_in(photo), Photo(photo).identity
    assert embed(photo, "AC/DC", OSLO, "horse")
    assert keyword_fields(photo) == [
        ["AC/DC", "Horse", "Oslo"],
        ["AC∕DC", "Animals|Horse", "Places|Norway|Oslo"],
        [],
    ]
    keywords = {"Subject", "HierarchicalSubject", "Tags", "FiledTags", "Role"}
    assert changes(before, everything_in(photo)) == keywords
    assert (Photo(photo).identity, said_by_people(photo)) == (identity, ([HORSE], []))
    assert not embed(photo, OSLO, "AC/DC")
    untag([photo])
    assert everything_in(photo) == before
    assert list(tmp_path.iterdir()) == [photo]


@pytest.mark.parametrize("suffix", ["jpg", "png"])
@pytest.mark.parametrize(("windows", "iptc"), [("", ""), ("beach;dog", ""), ("", "café")])
def test_a_photo_without_xmp_comes_back_byte_for_byte(tmp_path, suffix, windows, iptc):
    photo, note = with_maker_note(tmp_path / f"a.{suffix}", windows)
    exiftool("-m", f"-IPTC:Keywords={iptc}", photo)
    original, said = photo.read_bytes(), said_by_people(photo)
    for tags in (["cat"], [OSLO]):
        embed(photo, *tags)
        assert said_by_people(photo) == said
    assert fields_of(photo)["Subject"] == sorted(["Oslo", *(word for [word] in said.keywords)])
    assert note in photo.read_bytes()
    embed(photo)
    assert photo.read_bytes() == original


@pytest.mark.parametrize("xmp_follows_the_index", [False, True])
def test_a_gain_map_and_a_video_after_the_picture_are_still_found(photo, xmp_follows_the_index):
    second = Image.new("RGB", (8, 8), "red")
    Image.open(photo).copy().save(photo, "MPO", save_all=True, append_images=[second])
    if xmp_follows_the_index:  # as on an iPhone
        packet = b"http://ns.adobe.com/xap/1.0/\0<none/>"
        segment = b"\xff\xe1" + (len(packet) + 2).to_bytes(2) + packet
        content = photo.read_bytes()
        entries = Image.open(photo).mpinfo[0xB002]
        old = struct.pack("<2I", entries[1]["Size"], entries[1]["DataOffset"])
        new = struct.pack("<2I", entries[1]["Size"], entries[1]["DataOffset"] + len(segment))
        photo.write_bytes(content.replace(old, new).replace(b"\xff\xdb", segment + b"\xff\xdb", 1))
    photo.write_bytes(photo.read_bytes() + b"ftypmp42 video")
    gain_map = everything_in(photo)["MPImage2:MPImage2"]
    for tags in ([OSLO], ["cat"], []):
        embed(photo, *tags)
        assert everything_in(photo)["MPImage2:MPImage2"] == gain_map
        (image := Image.open(photo)).seek(1)
        assert image.size == second.size
        assert photo.read_bytes().endswith(b"ftypmp42 video")


def test_extended_xmp_stays(photo):
    exiftool(f"-XMP:Description={(long := 'word ' * 20_000 + 'end')}", photo)
    embed(photo, "cat")
    assert (fields_of(photo)["Subject"], fields_of(photo)["Description"]) == (["cat"], long)


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_edits_in_lightroom_come_back_as_answers(tmp_path, suffix):
    photo = describe(picture(tmp_path / f"a.{suffix}"))
    embed(photo, OSLO, ("Things", "Boat"), "sun")
    lightroom_save(photo, delete=["Animals|Horse", "Things|Boat"], add=["Animals|Cow"])
    for tags in ([OSLO, ("Things", "Boat")], []):
        assert said_by_people(photo) == ([("Animals", "Cow")], ["Things|Boat"])
        embed(photo, *tags)
        assert (
            fields_of(photo)["HierarchicalSubject"]
            == ["Animals|Cow", "|".join(OSLO)][: 1 + bool(tags)]
        )
    assert said_by_people(photo) == ([("Animals", "Cow")], ["Things|Boat"])
    assert exiftool("-s3", "-IPTC:Keywords", photo) == "Animals, Cow\n"
    assert description_of(photo) == DESCRIPTION
    give_tags(photo, [("Things", "Boat"), "sea"], xmp=True, embed=False)
    assert fields_of(sidecar(photo))["Subject"] == ["Cow", "sea"]


def test_tags_that_explorer_repeated_in_exif_leave_it_again(tmp_path):
    photo, note = with_maker_note(tmp_path / "a.jpg", "       ")
    embed(photo, "cat")
    exiftool("-XMP:Subject+=Ann", photo)
    blank, words = (text.encode("utf-16-le") for text in ("       ", "cat;Ann"))
    photo.write_bytes(photo.read_bytes().replace(blank, words))
    assert said_by_people(photo) == ([("Ann",)], [])
    embed(photo)
    assert exiftool("-s3", "-XPKeywords", "-Subject", photo) == "Ann\nAnn\n"
    assert note in photo.read_bytes()


def test_darktable_reads_the_tags_and_its_new_sidecar_does_not_make_them_a_persons(photo):
    embed(describe(photo), OSLO)
    assert darktable(photo)["Subject"] == ["Animals", "Horse", "Norway", "Oslo", "Places"]
    darktable(photo, rewrite=True)
    assert "|".join(OSLO) in fields_of(sidecar(photo))["HierarchicalSubject"]
    assert said_by_people(photo) == ([HORSE], [])
    embed(photo)
    assert said_by_people(photo) == ([HORSE], [])
    assert fields_of(sidecar(photo))["Subject"] == ["Animals", "Horse"]


def test_a_sidecar_that_would_hide_the_tags_gets_them_too(photo):
    exiftool("-XMP:Subject=Ann", sidecar(photo))
    embed(photo, "cat", "ann")
    assert [fields_of(file)["Subject"] for file in (photo, sidecar(photo))] == [
        ["cat"],
        ["Ann", "cat"],
    ]


def test_untag_leaves_an_export_that_we_never_wrote_into(photo):
    give_tags(describe(photo), ["cat"], xmp=True, embed=False)
    export = picture(photo.with_name("export.jpg"), xmp=sidecar(photo).read_bytes())
    original = export.read_bytes()
    untag([export])
    assert export.read_bytes() == original
    embed(export, "dog")
    assert keyword_fields(export) == [
        [word, "dog"] for word in ("Horse", "Animals|Horse", "Animals/Horse")
    ]


@pytest.mark.parametrize("name", ["a.dng", "raw.tif", "a.heic", "a.webp", "a.gif"])
def test_other_files_are_not_written_into_and_get_a_sidecar(tmp_path, name, capsys):
    photo = tmp_path / name
    write_dng(photo, Image.new("RGB", (64, 48), "teal")) if name in (
        "a.dng",
        "raw.tif",
    ) else picture(photo)
    original = photo.read_bytes()
    tag([str(tmp_path)], STORED / "format-1", top=1, embed=True)
    assert photo.read_bytes() == original
    assert len(fields_of(sidecar(photo))["Subject"]) == 1
    assert "Sidecars took the tags of 1 " in capsys.readouterr().err


def test_a_raw_file_gets_lightrooms_sidecar_beside_darktables(tmp_path):
    raw = write_dng(tmp_path / "a.dng", Image.new("RGB", (64, 48), "teal"))
    exiftool("-XMP:Rating=3", sidecar(raw))
    embed(raw, OSLO)
    for file in (sidecar(raw), tmp_path / "a.xmp"):
        assert fields_of(file)["HierarchicalSubject"] == ["|".join(OSLO)]
    untag([raw])
    assert sorted(tmp_path.iterdir()) == [raw, sidecar(raw)]


def signed(path):
    box = b"JP\x02\x11\0\0\0\x01\0\0\0\x26jumb\0\0\0\x1ejumdc2pa" + bytes(18)
    return picture(path, extra=b"\xff\xeb" + (len(box) + 2).to_bytes(2) + box)


def many_pages(path):
    pages = [Image.new("L", (8, 8), shade) for shade in range(6)]
    pages[0].save(path, "TIFF", save_all=True, append_images=pages[1:])


def unknown_data(path):
    Image.new("L", (8, 8)).save(file := io.BytesIO(), "TIFF")
    path.write_bytes(file.getvalue() + b"?" * 50_000)


def hidden_xmp(path):
    packet = exiftool("-o", "-.xmp", "-XMP:Rating=4").encode()
    text = PngImagePlugin.PngInfo()
    text.add_text("Raw profile type xmp", f"\nxmp\n{len(packet):8}\n{packet.hex()}\n", zip=True)
    picture(path, format="PNG", pnginfo=text)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (signed, "Content Credentials"),
        (many_pages, "pixels"),
        (unknown_data, "would have been lost"),
        (hidden_xmp, "few programs read"),
        (lambda path: picture(path).chmod(0o444), "read-only"),
        (lambda path: picture(path, xmp=b"<x:xmpmeta"), "not valid XML"),
    ],
)
def test_a_photo_that_would_come_to_harm_is_left_alone(photo, make, reason):
    make(photo)
    original = photo.read_bytes()
    with pytest.raises(TagsmithError, match=reason):
        embed(photo, "cat")
    assert (photo.read_bytes(), list(photo.parent.iterdir())) == (original, [photo])


@formats
@pytest.mark.parametrize("harm", ["pixels", "metadata"])
def test_a_fault_of_the_library_is_caught_before_replacing(tmp_path, monkeypatch, suffix, harm):
    photo = picture(tmp_path / f"a.{suffix}")
    exiftool("-Artist=Annabel", photo)
    original, written = photo.read_bytes(), rewriting._written
    part = original[-60:-50] if harm == "pixels" else b"Annabel"
    monkeypatch.setattr(rewriting, "_written", lambda *a: written(*a).replace(part, part[::-1]))
    with pytest.raises(TagsmithError):
        embed(photo, "cat")
    assert photo.read_bytes() == original


def test_an_edit_made_while_we_write_is_kept(photo, monkeypatch):
    written = rewriting._written

    def edit_once(*arguments):
        monkeypatch.undo()
        exiftool("-XMP:Rating=5", photo)
        return written(*arguments)

    monkeypatch.setattr(rewriting, "_written", edit_once)
    embed(photo, "cat")
    assert (fields_of(photo)["Rating"], fields_of(photo)["Subject"]) == (5, ["cat"])


def test_a_link_permissions_and_a_file_managers_tags_stay(photo):
    (link := photo.with_name("link.jpg")).symlink_to(photo)
    photo.chmod(0o640)
    try:
        os.setxattr(photo, "user.xdg.tags", b"holiday")
    except OSError, AttributeError:
        pytest.skip("this drive has no extended attributes")
    embed(link, "cat")
    assert (link.is_symlink(), fields_of(photo)["Subject"]) == (True, ["cat"])
    assert (photo.stat().st_mode & 0o777, os.getxattr(photo, "user.xdg.tags")) == (
        0o640,
        b"holiday",
    )


def test_tag_writes_into_photos_only_when_asked_and_each_word_in_its_place(photo, tmp_path):
    bundle = shutil.copytree(STORED / "format-1", tmp_path / "model")
    record = json.loads((bundle / "bundle.json").read_text())
    record["places"] = {word: ["Scenes", word] for word in record["vocabulary"]}
    (bundle / "bundle.json").write_text(json.dumps(record))
    original = photo.read_bytes()
    for options in ({"xmp": True}, {"embed": True, "dry_run": True}):
        tag([str(photo)], bundle, top=1, **options)
        assert photo.read_bytes() == original
    tag([str(photo)], bundle, top=1, embed=True)
    [[word], [path], _] = keyword_fields(photo)
    assert keyword_fields(sidecar(photo)) == [[word], [path], [f"Scenes/{word}"]]
    untag([photo])
    assert (photo.read_bytes(), sidecar(photo).exists()) == (original, False)
