import io

import numpy as np
import pytest
from helpers import STORED, exiftool, picture
from PIL import Image

from tagsmith import TagsmithError
from tagsmith.photos.identity import ListedPhoto, Photo


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic", "gif"])
def test_rewriting_metadata_keeps_it_and_another_picture_does_not(tmp_path, suffix):
    path = picture(tmp_path / f"a.{suffix}")
    before = Photo(path)
    exiftool("-XMP:Rating=4", "-XMP:Subject=Ann", "-Comment=Harbour", "-Artist=Bo", path)
    assert Photo(path).content != before.content
    assert Photo(path).identity == before.identity != Photo(picture(path, seed=1)).identity


def test_a_jpeg_keeps_it_with_a_thumbnail_or_a_trailer_but_not_when_turned(tmp_path):
    path = picture(tmp_path / "a.jpg", progressive=True)
    identity = Photo(path).identity
    exiftool(f"-ThumbnailImage<={picture(tmp_path / 'small.jpg', 1)}", "-Orientation#=1", path)
    assert Photo(path.read_bytes() + b"a phone's video").identity == identity
    exiftool("-Orientation#=6", path)
    assert Photo(path).identity != identity


def test_it_is_what_users_have_stored():
    Image.fromarray(np.arange(48, dtype=np.uint8).reshape(4, 4, 3)).save(png := io.BytesIO(), "PNG")
    assert Photo(png.getvalue()).identity == "350bcc830efb020a0f145f0200f9252e"
    assert Photo(STORED / "vectors/photo.jpg").identity == "2305851f6bbae961d371248554b92d11"


def test_a_listed_photo_that_has_become_another_is_refused(tmp_path):
    listed = ListedPhoto(path := picture(tmp_path / "a.jpg"), Photo(path).identity)
    exiftool("-Rating=5", path)
    assert listed.pixels(8).shape == (8, 8, 3)
    picture(path, seed=1)
    with pytest.raises(TagsmithError, match="changed during the run"):
        listed.pixels(8)
