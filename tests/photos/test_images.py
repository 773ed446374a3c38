import os
import struct
import zlib

import numpy as np
import pytest
from helpers import picture
from PIL import Image

from tagsmith.photos.images import UnreadableImageError, load_pixels
from tagsmith.photos.walking import image_files

STORED_AS = {
    1: lambda a: a,
    2: lambda a: a[:, ::-1],
    3: lambda a: a[::-1, ::-1],
    4: lambda a: a[::-1],
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a),
    7: lambda a: a.swapaxes(0, 1)[::-1, ::-1],
    8: lambda a: np.rot90(a, -1),
}


@pytest.fixture
def upright(tmp_path):
    return Image.open(picture(tmp_path / "upright.png", size=(240, 160)))


def assert_shows(path, image, tolerance=8):
    expected = np.asarray(image.convert("RGB").resize((32, 32)), float)
    assert np.abs(load_pixels(path, 32) - expected).mean() < tolerance


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tif", "heic", "avif"])
@pytest.mark.parametrize("orientation", STORED_AS)
def test_every_orientation_comes_out_upright(tmp_path, upright, orientation, suffix):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = Image.fromarray(STORED_AS[orientation](np.asarray(upright)))
    quick = {"heic": {"enc_params": {"preset": "ultrafast"}}, "avif": {"speed": 10}}.get(suffix, {})
    stored.save(path := tmp_path / f"photo.{suffix}", exif=exif.tobytes(), **quick)
    assert_shows(path, upright, tolerance=12)


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        ("a.JPG", "CMYK"),
        ("a.jpeg", "L"),
        ("a.tiff", "CMYK"),
        ("a.png", "P"),
        ("a.png", "LA"),
        ("a.gif", "P"),
        ("a.bmp", "RGB"),
        ("a.tif", "1"),
    ],
)
def test_modes_and_formats(tmp_path, upright, name, mode):
    upright.convert(mode).save(tmp_path / name)
    assert_shows(tmp_path / name, upright.convert(mode))


@pytest.mark.parametrize(("suffix", "white"), [("png", 65535), ("tif", 65535), ("tif", 4095)])
def test_deep_greys_are_scaled_not_clipped(tmp_path, upright, suffix, white):
    deep = (np.asarray(upright.convert("L")) * (white / 255)).astype(np.uint16)
    Image.fromarray(deep).save(tmp_path / f"a.{suffix}")
    assert_shows(tmp_path / f"a.{suffix}", upright.convert("L"), tolerance=1)


def test_transparency_lies_on_white(tmp_path):
    Image.new("RGBA", (8, 8)).save(tmp_path / "a.png")
    assert (load_pixels(tmp_path / "a.png", 4) == 255).all()


def giant_png(side):
    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT")


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda content: b"", "empty"),
        (lambda content: content[: len(content) // 2], "truncated"),
        (lambda content: b"<html>", "not an image"),
        (lambda content: giant_png(24_000), "500 megapixels"),
        (lambda content: giant_png(90_000), "500 megapixels"),
    ],
)
def test_a_bad_file_gets_a_reason(tmp_path, damage, reason):
    path = picture(tmp_path / "a.jpg", size=(600, 400))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(UnreadableImageError, match=reason):
        load_pixels(path, 32)


def test_an_oversized_file_is_refused_unread(tmp_path):
    os.truncate(picture(tmp_path / "a.jpg"), 3 * 1024**3)
    with pytest.raises(UnreadableImageError, match="2 GiB"):
        load_pixels(tmp_path / "a.jpg", 32)


def test_walking_follows_links_but_not_loops_and_passes_over_hidden_files(tmp_path):
    for name in ("photos/b é.JPG", "photos/._b.jpg", "photos/@eaDir/c.jpg", "elsewhere/d.png"):
        picture(tmp_path / name)
    (tmp_path / "photos/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "photos/loop").symlink_to(tmp_path / "photos")
    (tmp_path / "photos/itself").symlink_to("itself")
    found = [os.path.relpath(path, tmp_path) for path in image_files(tmp_path / "photos")]
    assert found == ["photos/b é.JPG", "photos/linked/d.png"]
