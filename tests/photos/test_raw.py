import io
import os

import numpy as np
import pillow_jxl  # noqa: F401  (so that Pillow writes it)
import pytest
from helpers import exiftool, needs, picture, run
from PIL import Image, ImageOps

from benchmarks.dng import write_dng
from tagsmith.photos.identity import Photo
from tagsmith.photos.images import UnreadableImageError, load_image, load_pixels
from tagsmith.photos.keywords import keywords_by_people


@pytest.fixture
def scene(tmp_path):
    return Image.open(picture(tmp_path / "scene.png", size=(640, 480)))


def distance(source, image):
    seen = load_image(source, 480)
    assert (seen.width > seen.height) == (image.width > image.height)
    small = [np.asarray(each.convert("RGB").resize((32, 32)), float) for each in (seen, image)]
    return np.abs(small[0] - small[1]).mean()


def stored_as(image, orientation):
    """Undoes what Pillow would do for that orientation."""
    (image := image.copy()).getexif()[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)
    return Image.fromarray(np.asarray(ImageOps.exif_transpose(image)))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("has_preview", [True, False])
def test_it_comes_out_upright(tmp_path, scene, orientation, has_preview):
    stored = stored_as(scene, orientation)
    path = write_dng(tmp_path / "a.dng", stored, stored if has_preview else None, orientation)
    assert distance(path, scene) < 6


def test_a_preview_that_is_already_upright_is_not_turned(tmp_path, scene):
    assert distance(write_dng(tmp_path / "a.dng", stored_as(scene, 6), scene, 6), scene) < 2


def test_a_large_preview_is_read_and_a_small_or_damaged_one_is_not(tmp_path, scene):
    other = ImageOps.invert(scene)
    other.save(file := io.BytesIO(), "JPEG")
    assert distance(write_dng(tmp_path / "a.dng", scene, other), other) < 2
    for preview in (other.resize((256, 192)), file.getvalue()[:9000]):
        assert distance(write_dng(tmp_path / "a.dng", scene, preview), scene) < 6


@pytest.mark.parametrize("name", ["a.NEF", "a.jpg", os.fsdecode(b"\xe9.dng")])
def test_neither_its_name_nor_the_lack_of_one_matters(tmp_path, scene, name):
    path = write_dng(tmp_path / name, scene, ImageOps.invert(scene).resize((160, 120)))
    assert distance(path, scene) < 6
    assert Photo(path).identity == Photo(path.read_bytes()).identity
    assert keywords_by_people(path) == []


def test_a_tiff_that_names_its_camera_is_no_raw_file(tmp_path, scene):
    scene.save(path := tmp_path / "a.tif", tiffinfo={254: 1, 271: "NIKON", 272: "D850"})
    exiftool("-XMP:Subject=Ann", path)
    assert distance(path, scene) == 0
    assert keywords_by_people(path) == [("Ann",)]


@pytest.mark.parametrize("has_preview", [True, False])
def test_it_keeps_its_identity_until_it_is_turned(tmp_path, scene, has_preview):
    path = write_dng(tmp_path / "a.dng", scene, scene if has_preview else None)
    other = ImageOps.invert(scene)
    identity = Photo(path).identity
    assert (
        identity
        != Photo(write_dng(tmp_path / "b.dng", other, other if has_preview else None)).identity
    )
    exiftool("-XMP:Subject=Ann", "-Artist=Bo", "-DateTimeOriginal=2020:01:01 10:00:00", path)
    assert Photo(path).identity == identity
    exiftool("-Orientation#=6", path)
    assert Photo(path).identity != identity


def test_one_that_was_cut_short_is_reported(tmp_path, scene):
    path = write_dng(tmp_path / "a.dng", scene, scene.resize((160, 120)))
    exiftool("-Artist=Bo", path)  # which moves the sensor's data to the end, as in a camera's file
    os.truncate(path, path.stat().st_size // 2)
    with pytest.raises(UnreadableImageError, match="sensor's data is damaged"):
        load_pixels(path, 32)
    os.truncate(path, 300)
    with pytest.raises(UnreadableImageError, match="RAW file that is damaged"):
        load_pixels(path, 32)


@pytest.mark.parametrize("suffix", ["dng", "jxl", "jp2"])
def test_the_keywords_inside_it_are_read(tmp_path, scene, suffix):
    path = tmp_path / f"a.{suffix}"
    write_dng(path, scene, scene) if suffix == "dng" else picture(path, use_container=True)
    exiftool("-XMP-lr:HierarchicalSubject=Places|Tromsø", "-XPKeywords=dog", path)
    assert set(keywords_by_people(path)) == {("Places", "Tromsø"), ("dog",)}


@pytest.mark.slow
def test_darktable_sees_the_same_picture(tmp_path, scene):
    path = write_dng(tmp_path / "a.dng", stored_as(scene, 6), orientation=6)
    settings = ("--core", "--configdir", "settings", "--cachedir", "cache")
    run(tmp_path, needs("darktable-cli"), path, "theirs.png", *settings)
    ours, theirs = (load_pixels(file, 32).ravel() for file in (path, tmp_path / "theirs.png"))
    assert np.corrcoef(ours, theirs)[0, 1] > 0.9
