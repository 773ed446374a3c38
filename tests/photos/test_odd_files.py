"""Whatever opens in a viewer is read, and what lacks pixels is reported."""

import io
import struct

import numpy as np
import pillow_jxl  # noqa: F401  (so that Pillow writes it)
import pytest
from helpers import exiftool, picture
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, PngImagePlugin

from tagsmith.photos import jpeg, jpeg_xl
from tagsmith.photos.identity import Photo
from tagsmith.photos.images import UnreadableImageError, load_image, load_pixels
from tagsmith.photos.inventory import survey
from tagsmith.photos.keywords import keywords_by_people

COARSE = np.random.default_rng(0).integers(0, 256, (12, 16, 3), dtype=np.uint8)
SCENE = Image.fromarray(COARSE).resize((120, 80), Image.Resampling.BICUBIC)
JPEGS = {
    "baseline": {},
    "progressive": {"progressive": True},
    "restarts": {"restart_marker_rows": 1},
    "both": {"progressive": True, "restart_marker_blocks": 3},
}


def saved(format="JPEG", **options):
    SCENE.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def assert_shows(source, image=SCENE):
    seen = load_image(source, 120)
    assert seen.size == image.size
    assert np.abs(np.asarray(seen, float) - np.asarray(image)).mean() < 10


def exif_with(field):
    """Orientation 6, beside a field of a tag, a type, a count, and a value or its offset."""
    fields = sorted([field, (0x0112, 3, 1, 6)])
    table = b"".join(struct.pack("<HHII", *each) for each in fields)
    return b"Exif\0\0II*\0\x08\0\0\0\x02\0" + table + bytes(4) + struct.pack("<II", 1, 2)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize(
    "field",
    [
        pytest.param((0x010F, 5, 1, 38), id="a number where text belongs"),
        pytest.param((0x010F, 2, 20, 9999), id="an earlier field past the end"),
        pytest.param((0x8769, 4, 1, 9999), id="a directory past the end"),
        pytest.param((0x8825, 2, 4, 0x616263), id="text where a pointer belongs"),
        pytest.param((0x0100, 99, 1, 0), id="an unknown type"),
    ],
)
def test_a_good_orientation_counts_beside_a_damaged_field(format, field):
    assert_shows(saved(format, exif=exif_with(field)), SCENE.rotate(-90, expand=True))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_exif_that_is_no_exif_is_passed_over(format):
    content = saved(format, exif=b"Exif\0\0nonsense and more", dpi=(72, 72))
    assert_shows(content)
    assert Photo(content).identity == Photo(saved(format)).identity


@pytest.mark.parametrize(
    ("marker", "data"),
    [
        (0xE0, b"JFIF"),
        (0xE2, b"ICC_PROFILE\0"),
        (0xED, b"Photoshop 3.0\x008BIM\x04\x04"),
        (0xE2, b"MPF\0II"),
    ],
)
def test_a_jpeg_with_a_damaged_segment_of_metadata(marker, data):
    whole = saved()
    content = whole[:2] + struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data + whole[2:]
    assert_shows(content)
    assert Photo(content).identity == Photo(whole).identity


@pytest.mark.parametrize("kind", JPEGS)
def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(kind):
    whole = Photo(saved(**JPEGS[kind]))
    for content in (
        whole.content[:-2],
        whole.content[:-1],
        whole.content[:-2] + bytes(99) + b"SEFT",
    ):
        np.testing.assert_array_equal(load_pixels(content, 32), whole.pixels(32))
    assert Photo(whole.content[:-2]).identity == whole.identity


@pytest.mark.parametrize("kind", JPEGS)
def test_one_that_lacks_pixels_is_reported_wherever_it_was_cut(kind):
    content = saved(**JPEGS[kind])
    last_scan = content.rindex(b"\xff\xda")
    for end in (last_scan, *range(last_scan - 150, len(content) - 40, 23)):
        with pytest.raises(UnreadableImageError):
            load_pixels(content[:end], 32)


def test_a_png_with_megabytes_of_metadata_keeps_its_keywords(tmp_path):
    exiftool("-XMP:Subject=Ann", path := picture(tmp_path / "a.png"))
    text = PngImagePlugin.PngInfo()
    text.add_itxt(
        "XML:com.adobe.xmp", Image.open(path).info["xmp"].decode() + " " * 3**14, zip=True
    )
    SCENE.save(path, pnginfo=text)
    assert_shows(path)
    assert keywords_by_people(path) == [("Ann",)]


@pytest.mark.parametrize("fault", ["endless text", "wrong checksum", "no end"])
def test_a_png_whose_pixels_are_sound(fault):
    text = PngImagePlugin.PngInfo()
    text.add_text("workflow", "abc" * (30_000_000 if fault == "endless text" else 1), zip=True)
    content = saved("PNG", pnginfo=text)
    if fault == "wrong checksum":
        content = content.replace(b"workflow", b"WORKFLOW")
    assert_shows(content[:-12] if fault == "no end" else content)
    with pytest.raises(UnreadableImageError, match="truncated"):
        load_pixels(content[:-2000], 32)


@pytest.mark.parametrize("name", ["a.jxl", "a.jp2", "a.j2k", "a.mpo"])
def test_newer_and_rarer_formats(tmp_path, name):
    second = {"save_all": True, "append_images": [SCENE.rotate(180)]} if "mpo" in name else {}
    SCENE.save(path := tmp_path / name, **second)
    assert_shows(path)
    with pytest.raises(UnreadableImageError):
        load_pixels(path.read_bytes()[:1500], 32)


@pytest.mark.parametrize("name", ["a.jxl", "a.jp2"])
def test_they_keep_their_identity_when_their_metadata_is_rewritten(tmp_path, name):
    identity = Photo(path := picture(tmp_path / name, use_container=True)).identity
    exiftool("-XMP:Subject=Ann", "-Artist=Bo", path)
    assert Photo(path).identity == identity != Photo(picture(path, seed=1)).identity


@pytest.mark.parametrize("size", [(512, 384), (513, 387), (519, 391)])
@pytest.mark.parametrize("options", [{}, {"num_resolutions": 2}, {"tile_size": (128, 128)}])
def test_a_jpeg_2000_is_decoded_only_as_finely_as_needed(size, options):
    (large := SCENE.resize(size)).save(file := io.BytesIO(), "JPEG2000", **options)
    assert 64 <= load_image(file.getvalue(), 64).height <= 200
    seen = load_pixels(file.getvalue(), 64).astype(float)
    assert np.abs(seen - np.asarray(large.resize((64, 64)))).mean() < 8


@pytest.mark.parametrize("from_jpeg", [True, False])
def test_a_jpeg_xl_is_turned_once(tmp_path, from_jpeg):
    (exif := Image.Exif())[0x0112] = 6
    SCENE.save(tmp_path / "a.jpg", exif=exif)
    Image.open(tmp_path / "a.jpg").save(path := tmp_path / "a.jxl", lossless_jpeg=from_jpeg)
    assert jpeg_xl.header_of(path.read_bytes()).orientation == (6 if from_jpeg else 1)
    assert_shows(path, SCENE.rotate(-90, expand=True))


@pytest.mark.parametrize("size", [(8, 8), (64, 48), (3, 5), (600, 7), (9, 9000), (160, 90)])
@pytest.mark.parametrize("use_container", [True, False])
def test_a_jpeg_xl_tells_its_size_before_it_is_decoded(size, use_container):
    Image.new("L", size).save(file := io.BytesIO(), "JXL", use_container=use_container, effort=1)
    assert jpeg_xl.header_of(file.getvalue()).pixels == size[0] * size[1]


def test_a_giant_jpeg_xl_is_refused_from_its_header():
    square_of_90000 = 2 << 1 | 89_999 << 3 | 1 << 21
    with pytest.raises(UnreadableImageError, match="500 megapixels"):
        load_pixels(b"\xff\x0a" + square_of_90000.to_bytes(16, "little"), 32)


@pytest.mark.parametrize("kind", JPEGS)
def test_a_sound_jpeg_is_known_for_one_without_decoding(kind):
    assert jpeg.surely_decodes(saved(**JPEGS[kind]) + b"a phone's video \xff\x01")


@settings(max_examples=300)
@given(
    kind=st.sampled_from(list(JPEGS)),
    at=st.one_of(st.integers(3, 700), st.integers(3, 2500)),
    lost=st.sampled_from([0, 1, 2, 50, 9999]),
    added=st.one_of(st.binary(max_size=2), st.binary(max_size=3).map(b"\xff".__add__)),
)
def test_a_quick_survey_finds_what_a_full_one_does(tmp_path_factory, kind, at, lost, added):
    content, path = saved(**JPEGS[kind]), tmp_path_factory.mktemp("damaged") / "a.jpg"
    path.write_bytes(content[:at] + added + content[at + lost :])
    [quick], [full] = survey([path], quick=True), survey([path])
    assert (quick.identity, quick.error) == (full.identity, full.error)
    assert full.error or full.file_hash
