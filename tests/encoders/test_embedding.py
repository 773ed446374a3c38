import numpy as np
import pytest
import timm
import torch
from helpers import listed, picture

from tagsmith import TagsmithError
from tagsmith.encoders.backbones import BACKBONES, backbone_named, find_weights
from tagsmith.encoders.embedding import EmbeddingCache, embed
from tagsmith.encoders.extractors import extract, stock_encoder
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.encoders.weights import OnHub


@pytest.fixture
def encoder(tiny_weights):
    return stock_encoder(find_weights("test_resnet", tiny_weights), "float32")


def test_a_photo_that_changes_after_it_was_listed_spoils_no_cache(encoder, tmp_path):
    [photo] = listed([picture(tmp_path / "a.jpg", seed=501)])
    picture(photo.path, seed=502)
    with pytest.raises(TagsmithError, match="changed during the run"):
        embed(encoder, [photo])
    assert EmbeddingCache(encoder.key).get_many([photo.identity]) == {}


def test_copies_are_embedded_once_and_then_never(encoder, tmp_path, capsys):
    photos = listed([picture(tmp_path / f"{n}.png", seed=600 + n % 2) for n in range(4)])
    matrix = embed(encoder, photos)
    assert "embedding 2 of 4" in capsys.readouterr().err
    np.testing.assert_array_equal(embed(encoder, photos, compute=pytest.fail), matrix[[2, 3, 0, 1]])


def test_a_truncated_graph_is_built_again(encoder, tiny_weights):
    whole = encoder.graph.read_bytes()
    encoder.graph.write_bytes(whole[:-999])
    again = stock_encoder(find_weights("test_resnet", tiny_weights), "float32")
    assert again.graph.read_bytes() == whole


def test_a_graph_comes_from_torchs_current_exporter_and_names_no_local_path(encoder):
    content = encoder.graph.read_bytes()
    assert b"node_Conv" in content or b"node_conv" in content  # the old one wrote /conv1/Conv
    assert b".py" not in content


@pytest.mark.parametrize("name", [*BACKBONES, "densenet201.tv_in1k"])
def test_published_weights_are_pinned(name):
    source = backbone_named(name).source
    assert len(source.commit) == 40 if isinstance(source, OnHub) else source.checksum


@pytest.mark.parametrize("name", ["test_resnet", "test_vit"])
def test_a_backbone_takes_another_size_and_its_vectors_are_kept_apart(name, scenes, tmp_path):
    torch.save(timm.create_model(name).state_dict(), weights := tmp_path / "weights.pth")
    photos = listed([scenes / "scene-000.jpg"])
    usual, larger = (
        extract(ExtractorSettings(backbones=[name], weights=weights, size=size), photos, "cpu")
        for size in (None, 192)
    )
    assert [features.encoders[0].size for features in (usual, larger)] == [160, 192]
    assert not np.allclose(usual.matrix, larger.matrix)
