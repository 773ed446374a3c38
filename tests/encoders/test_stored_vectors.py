"""Cached vectors are trusted for as long as `VERSION` stays. Release 0.1.0 made the stored ones.

If one of these fails, vectors have changed: raise `VERSION`, and store the new ones under it.
"""

import tarfile

import numpy as np
import pytest
from helpers import STORED, downloaded, listed
from PIL import Image
from safetensors.numpy import load_file

from tagsmith.encoders.backbones import find_weights
from tagsmith.encoders.embedding import run_graph
from tagsmith.encoders.extractors import stock_encoder
from tagsmith.encoders.text import embed_words
from tagsmith.encoders.version import VERSION
from tagsmith.photos.images import load_pixels

PHOTO = STORED / "vectors/photo.jpg"  # large enough to be decoded coarsely, and stored on its side


@pytest.fixture(scope="module")
def stored():
    return load_file(STORED / f"vectors/version-{VERSION}.safetensors")


def test_the_loader(stored, tmp_path):
    transparent = Image.open(PHOTO).convert("RGBA")
    transparent.putalpha(Image.linear_gradient("L").resize(transparent.size))
    transparent.save(tmp_path / "a.png")
    for name, path in (("jpeg", PHOTO), ("png", tmp_path / "a.png")):
        assert np.abs(load_pixels(path, 24) - stored[name].astype(int)).max() <= 1


def vector_of(weights, precision):
    return next(run_graph(stock_encoder(weights, precision), listed([PHOTO])))


def test_a_timm_backbone(stored, tmp_path):
    with tarfile.open(STORED / "project-0.1.0.tar.xz") as archive:
        archive.extract("project/tiny.safetensors", tmp_path, filter="data")
    weights = find_weights("test_resnet", tmp_path / "project/tiny.safetensors")
    np.testing.assert_allclose(vector_of(weights, "float32"), stored["timm"], 1e-3, 1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("backbone", ["dinov2-small", "siglip2-base"])
@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("int8", 0.3)])
def test_the_presets(stored, backbone, precision, tolerance):
    """Processors round differently, which 8 bits magnify: there, only a gross change shows."""
    expected = stored[f"{backbone} {precision}"]
    moved = np.linalg.norm(vector_of(downloaded(backbone), precision) - expected)
    assert moved < tolerance * np.linalg.norm(expected)


@pytest.mark.slow
def test_the_text_tower(stored):
    downloaded("siglip2-base")
    np.testing.assert_allclose(embed_words(["sailing boat"])[0], stored["text"], atol=1e-4)
