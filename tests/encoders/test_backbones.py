"""The contract that every backbone keeps."""

import numpy as np
import pytest
import torch
from helpers import downloaded, listed

from tagsmith.encoders import accelerated
from tagsmith.encoders.backbones import BACKBONES, find_weights, load_network
from tagsmith.encoders.embedding import run_graph
from tagsmith.encoders.extractors import stock_encoder


def weights_for(name, folder):
    if name != "alexnet":
        return downloaded(name)
    from torchvision.models import alexnet

    torch.save(alexnet().state_dict(), folder / "random.pth")
    return find_weights(name, folder / "random.pth")


@pytest.mark.slow
@pytest.mark.parametrize("name", BACKBONES)
def test_its_graph_gives_its_networks_vectors_of_the_declared_width(name, scenes, tmp_path):
    weights, photos = weights_for(name, tmp_path), listed(sorted(scenes.glob("*.jpg"))[:2])
    network, encoder = load_network(weights), stock_encoder(weights, "float32")
    expected = np.array(list(accelerated.run(network, photos, network.size, "cpu")))
    assert expected.shape == (2, encoder.width)
    assert not np.allclose(*expected)
    np.testing.assert_allclose(list(run_graph(encoder, photos)), expected, atol=2e-3)
    assert hasattr(network, "prepare_for_int8") == BACKBONES[name].has_fast_path
