import io
import struct

import numpy as np
import pytest
from helpers import exiftool, picture
from PIL import Image, ImageCms

from tagsmith.photos.identity import Photo
from tagsmith.photos.images import load_image, load_pixels
from tagsmith.photos.in_memory import pixels_of

# Published matrices from linear RGB to XYZ under D50.
SRGB = [[0.43607, 0.38506, 0.14308], [0.22250, 0.71688, 0.06062], [0.01393, 0.09710, 0.71417]]
ADOBE = [[0.60976, 0.20524, 0.14922], [0.31112, 0.62566, 0.06322], [0.01948, 0.06089, 0.74484]]
PROPHOTO = [[0.79767, 0.13519, 0.03135], [0.28804, 0.71187, 0.00009], [0, 0, 0.82521]]


def srgb_profile():
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def profile_of(matrix, gamma):
    """sRGB's, with other primaries and curves written over its own."""
    content = bytearray(srgb_profile())
    table = content[132 : 132 + 12 * int.from_bytes(content[128:132])]
    at = {name: offset for name, offset, _ in struct.iter_unpack(">4sII", table)}
    for channel, primary in zip((b"r", b"g", b"b"), np.transpose(matrix), strict=True):
        struct.pack_into(">3i", content, at[channel + b"XYZ"] + 8, *(primary * 65536).astype(int))
        struct.pack_into(">HHi", content, at[channel + b"TRC"] + 8, 0, 0, int(gamma * 65536))
    return bytes(content)


def converted(image, matrix, gamma):
    levels = np.asarray(image) / 255
    light = np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
    light = (light @ np.linalg.solve(matrix, SRGB).T).clip(0, 1)
    return Image.fromarray((255 * light ** (1 / gamma)).round().astype(np.uint8))


@pytest.fixture
def scene(tmp_path):
    return Image.open(picture(tmp_path / "scene.png", size=(96, 96)))


def distance(pixels, image):
    return np.abs(np.asarray(pixels, float) - np.asarray(image)).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize(("matrix", "gamma"), [(ADOBE, 2.2), (PROPHOTO, 1.8)])
def test_a_wide_gamut_file_shows_its_true_colours(tmp_path, scene, suffix, matrix, gamma):
    stored, path = converted(scene, matrix, gamma), tmp_path / f"a.{suffix}"
    best = {"jpg": {"quality": 100, "subsampling": 0}, "webp": {"lossless": True}}.get(suffix, {})
    stored.save(path, icc_profile=profile_of(matrix, gamma), **best)
    assert distance(stored, scene) > 7
    for seen in (load_pixels(path, 96), load_image(path, 96), pixels_of(Image.open(path), 96)):
        assert distance(seen, scene) < 1.5


def test_a_jpeg_2000_master_shows_its_true_colours(tmp_path, scene):
    converted(scene, PROPHOTO, 1.8).save(path := tmp_path / "a.jp2")
    (profile := tmp_path / "wide.icc").write_bytes(profile_of(PROPHOTO, 1.8))
    exiftool(f"-ICC_Profile<={profile}", path)
    assert distance(load_pixels(path, 96), scene) < 1.5


def test_a_cameras_adobe_rgb_is_known_without_a_profile(tmp_path, scene):
    converted(scene, ADOBE, 2.2).save(path := tmp_path / "_DSC1.jpg", quality=100, subsampling=0)
    exiftool("-ColorSpace#=65535", "-InteropIndex=R03", "-Orientation#=3", path)
    assert distance(load_pixels(path, 96), scene.rotate(180)) < 1.5


@pytest.mark.parametrize("mode", ["RGBA", "P"])
def test_it_is_applied_with_transparency_and_to_a_palette(tmp_path, scene, mode):
    few = scene.quantize(64).convert("RGB")
    stored = converted(few, PROPHOTO, 1.8).quantize(256).convert(mode)
    stored.save(tmp_path / "a.png", icc_profile=profile_of(PROPHOTO, 1.8))
    assert distance(load_pixels(tmp_path / "a.png", 96), few) < 1.5


@pytest.mark.parametrize(
    ("mode", "profile"),
    [
        ("RGB", srgb_profile()),
        ("RGB", profile_of(PROPHOTO, 1.8)[:200]),
        ("RGB", b"nonsense"),
        ("L", profile_of(PROPHOTO, 1.8)),
        ("CMYK", profile_of(PROPHOTO, 1.8)),
    ],
    ids=["sRGB", "cut short", "nonsense", "RGB's on greys", "RGB's on inks"],
)
def test_other_profiles_change_neither_pixels_nor_what_they_are_cached_under(scene, mode, profile):
    scene.convert(mode).save(plain := io.BytesIO(), "JPEG")
    scene.convert(mode).save(profiled := io.BytesIO(), "JPEG", icc_profile=profile)
    before, after = Photo(plain.getvalue()), Photo(profiled.getvalue())
    assert after.rendition == before.identity
    np.testing.assert_array_equal(after.pixels(24), before.pixels(24))


def test_a_profile_changes_the_rendition_and_not_the_identity(tmp_path):
    profiles = (None, profile_of(ADOBE, 2.2), profile_of(PROPHOTO, 1.8))
    photos = [Photo(picture(tmp_path / "a.jpg", icc_profile=profile)) for profile in profiles]
    assert len({photo.identity for photo in photos}) == 1
    assert len({photo.rendition for photo in photos}) == 3


def test_vectors_from_before_profiles_were_applied_are_not_used_again(make_project, tmp_path):
    from tagsmith.encoders.embedding import EmbeddingCache
    from tagsmith.project.extracting import features_of

    project = make_project()
    tagger = project.train()
    [encoder] = tagger.bundle.encoders
    plain, wide, elsewhere = (
        picture(tmp_path / name, seed, icc_profile=profile)
        for name, seed, profile in (
            ("photos/plain.jpg", 701, srgb_profile()),
            ("photos/wide.jpg", 702, profile_of(PROPHOTO, 1.8)),
            ("wide.jpg", 703, profile_of(PROPHOTO, 1.8)),
        )
    )
    stale = np.full(encoder.width, 7, np.float32)
    for photo in map(Photo, (plain, wide, elsewhere)):
        EmbeddingCache(encoder.key).put([photo.identity, photo.file_hash], [stale, stale])

    manifest = project.manifest().select([plain.name, wide.name])
    trained_on = features_of(project.workspace(), manifest, "best").matrix
    expected = [stale, *tagger.embed([wide.read_bytes(), elsewhere.read_bytes()])]
    np.testing.assert_allclose(trained_on, expected[:2], atol=1e-5)
    np.testing.assert_allclose(tagger.embed([plain, wide, elsewhere]), expected, atol=1e-5)
