"""The presets' real weights. These tests download nothing, so they wait for a first real run."""

import numpy as np
import onnxruntime
import pytest
import torch
from helpers import downloaded, listed

from tagsmith import Tagger
from tagsmith.core.metrics import mean_average_precision
from tagsmith.datasets.demo import scene
from tagsmith.encoders import accelerated
from tagsmith.encoders.backbones import load_network
from tagsmith.encoders.embedding import run_graph
from tagsmith.encoders.extractors import extract, stock_encoder
from tagsmith.encoders.runtime import Graph
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.learning.steps.step import run_steps
from tagsmith.photos.images import load_pixels
from tagsmith.tagging.zero_shot import write_zero_shot, zero_shot_steps

pytestmark = pytest.mark.slow


def test_the_fast_path_is_close_to_floats_whatever_else_is_in_the_batch(
    scenes, monkeypatch, tmp_path
):
    weights, photos = downloaded("dinov2-small"), listed(sorted(scenes.glob("*.jpg"))[:6])
    settings = ExtractorSettings(backbones=["dinov2-small"])
    fast = extract(settings, photos, "cpu").matrix
    exact = np.array(list(accelerated.run(load_network(weights), photos, 224, "cpu")))
    assert torch.cosine_similarity(torch.tensor(fast), torch.tensor(exact)).mean() > 0.95
    alone = list(run_graph(stock_encoder(weights, "int8"), photos[3:4]))
    np.testing.assert_array_equal(alone[0], fast[3])


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-4), ("int8", 0.3)])
def test_another_order_of_sums_moves_a_vector_little_and_more_cores_not_at_all(
    scenes, precision, tolerance
):
    encoder = stock_encoder(downloaded("dinov2-small"), precision)
    graph, pixels = Graph(encoder.graph, "features"), load_pixels(scenes / "scene-000.jpg", 224)
    np.testing.assert_array_equal(vector := graph(pixels), graph(pixels, cores=3))
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(encoder.graph, options)
    [[reordered]] = session.run(None, {"pixels": pixels[None]})
    assert np.linalg.norm(vector - reordered) < tolerance * np.linalg.norm(vector)


def test_siglips_image_tower_is_googles(scenes):
    from transformers import SiglipVisionModel

    weights = downloaded("siglip2-base")
    ours = load_network(weights)
    ours.prepare_for_int8()
    pixels = torch.randint(255, (1, 224, 224, 3), dtype=torch.uint8)
    theirs = SiglipVisionModel.from_pretrained(weights.path.parent)
    with torch.no_grad():
        expected = theirs(pixel_values=pixels.permute(0, 3, 1, 2) / 127.5 - 1).pooler_output
        torch.testing.assert_close(ours(pixels)[:, :768], expected, atol=1e-3, rtol=0)


def test_a_bare_list_of_words_finds_what_they_name(scenes):
    photos = listed(sorted(scenes.glob("*.jpg"))[:10])
    features = np.array(
        list(accelerated.run(load_network(downloaded("siglip2-base")), photos, 224, "cpu"))
    )
    words, encoder = ["cactus", "boat"], stock_encoder(downloaded("siglip2-base"), "int8")
    truth = np.array([[word in scene(number)[1] for word in words] for number in range(10)])
    assert mean_average_precision(truth, run_steps(zero_shot_steps(encoder, words), features)) > 0.9


def test_a_description_is_searched_for_and_what_follows_not_counts_against(scenes, tmp_path):
    downloaded("siglip2-base")
    write_zero_shot(["house"], tmp_path / "model")
    tagger, words = Tagger.load(tmp_path / "model"), [scene(number)[1] for number in range(60)]
    truth = np.array([["cactus" in shown and "night" not in shown] for shown in words])

    def precision_of(description):
        matches = sorted(tagger.search(scenes, description, top=60).matches)
        return mean_average_precision(truth, np.array([[score] for _, score in matches]))

    assert precision_of("a cactus, not at night") > precision_of("a cactus") > 0.7
    assert precision_of("a cactus at night") < 0.5
