"""What a GPU runs, on torch's CPU where there is no card. ONNX Runtime gives the right answers."""

import numpy as np
import pytest
import timm
import torch
from helpers import downloaded, listed

from tagsmith import Tagger
from tagsmith.core.bundle import Thresholds
from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.encoders import extractors, gpu_graph, runtime
from tagsmith.encoders.backbones import find_weights
from tagsmith.encoders.extractors import stock_encoder
from tagsmith.encoders.gpu_graph import GpuGraph
from tagsmith.encoders.graphs import blank_image, export_graph, quantise
from tagsmith.encoders.networks import Normalise
from tagsmith.encoders.runtime import WORTH_A_GPU, Graph, Runner
from tagsmith.encoders.vit import PooledTransformer
from tagsmith.learning.steps.linear import Columns
from tagsmith.learning.steps.step import bundle_of
from tagsmith.photos.images import load_pixels
from tagsmith.tagging.model import Model

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    torch.manual_seed(0)
    model = timm.create_model("test_vit", img_size=32, depth=3, num_classes=0)
    (network := PooledTransformer(model, Normalise())).prepare_for_int8()
    export_graph(network, blank_image(32), graph := tmp_path_factory.mktemp("vit") / "g.onnx")
    quantise(graph)
    about = dict.fromkeys(("key", "backbone", "revision", "licence"), "tiny")
    return Encoder(
        graph=graph, size=32, views=network.views, precision="int8", parameters=1, **about
    )


def pictures(scenes, size, count=5):
    return [load_pixels(path, size) for path in sorted(scenes.glob("*.jpg"))[:count]]


def errors(encoder, images):
    expected = np.array(list(map(Graph(encoder.graph, encoder.output), images)))
    ours = GpuGraph(encoder, DEVICE)(images)
    return np.linalg.norm(ours - expected, axis=1) / np.linalg.norm(expected, axis=1)


def test_it_rounds_as_the_cpu_does_and_no_image_affects_another(tiny, scenes, monkeypatch):
    monkeypatch.setattr(gpu_graph, "VALUES_A_BATCH", 3 * 4 * tiny.views[0])
    images = [*pictures(scenes, 32), np.zeros((32, 32, 3), np.uint8)]
    assert np.median(errors(tiny, images)) < (1e-5 if DEVICE == "cpu" else 0.02)
    run = GpuGraph(tiny, DEVICE)
    np.testing.assert_allclose(run(images)[4], run(images[4:5])[0], atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("backbone", ["dinov2-small", "siglip2-base"])
def test_it_runs_the_presets_graphs(backbone, scenes, monkeypatch):
    monkeypatch.setattr(gpu_graph, "VALUES_A_BATCH", 400_000)
    encoder = stock_encoder(downloaded(backbone), "int8")
    assert errors(encoder, pictures(scenes, encoder.size, 2)).max() < 0.3


def test_a_graph_that_it_cant_run_is_named(tiny_weights):
    with pytest.raises(TagsmithError, match=r"test_resnet's graph has .*Relu"):
        GpuGraph(stock_encoder(find_weights("test_resnet", tiny_weights), "float32"), DEVICE)


@pytest.fixture
def card(monkeypatch):
    """A stand-in for one. It lists the sizes of the batches that it is given."""
    given = []

    def load(encoder):
        run = GpuGraph(Encoder.model_validate_json(encoder), "cpu")
        return lambda images: given.append(len(images)) or run(images)

    monkeypatch.setattr(gpu_graph, "VALUES_A_BATCH", 10_000)
    monkeypatch.setattr(runtime, "could_have_cuda", lambda: True)
    monkeypatch.setattr(runtime, "choose_device", lambda wanted: wanted.replace("auto", "cuda"))
    monkeypatch.setattr(runtime, "_gpu_graph", load)
    return given


@pytest.mark.parametrize(
    ("device", "expected"),
    [("auto", [3, WORTH_A_GPU, 2]), ("cuda", [1, 1, WORTH_A_GPU, 2]), ("cpu", [])],
)
def test_a_card_is_started_only_for_many_images_and_then_kept(tiny, card, device, expected):
    run, image = Runner(tiny, device), np.ones((32, 32, 3), np.uint8)
    for count in (0, 1, WORTH_A_GPU, 2):
        assert len(list(run([image] * count))) == count
    assert card == expected


def out_of_memory(images):
    raise torch.OutOfMemoryError("CUDA out of memory")


@pytest.mark.parametrize(
    ("run", "reason"), [(out_of_memory, "out of memory"), (lambda images: np.nan, "results differ")]
)
def test_a_card_that_fails_or_is_wrong_leaves_the_work_to_the_cpu(
    tiny, card, monkeypatch, capsys, run, reason
):
    monkeypatch.setattr(runtime, "_gpu_graph", lambda encoder: run)
    runner, image = Runner(tiny, "cuda"), np.ones((32, 32, 3), np.uint8)
    for _ in range(2):
        np.testing.assert_array_equal(list(runner([image])), [runner.graph(image)])
    assert capsys.readouterr().err.count(reason) == 1


def test_a_card_tags_files_and_images_in_memory_as_the_cpu_does(tiny, card, scenes, tmp_path):
    steps, thresholds = [Columns(np.arange(2))], Thresholds(best_f1=[0, 0])
    bundle = bundle_of([tiny], steps, method="m", vocabulary=["a", "b"], thresholds=thresholds)
    (broken := tmp_path / "broken.jpg").write_text("no photo")
    files = sorted(scenes.glob("*.jpg"))[:4]
    files.insert(2, broken)
    contents = [file.read_bytes() for file in files]
    expected = Tagger(Model(bundle, steps, device="cpu")).tag(contents)
    for images in (files, contents):
        results = Tagger(Model(bundle, steps, device="cuda")).tag(images)
        assert [bool(result.error) for result in results] == [False, False, True, False, False]
        for ours, theirs in zip(results, expected, strict=True):
            assert ours.scores == pytest.approx(theirs.scores, abs=0.05)
    assert card == [3, 4, 3, 4]


def test_extracting_on_a_card_fills_the_cache_that_the_cpu_reads(tiny, card, scenes):
    photos = listed(sorted(scenes.glob("*.jpg"))[:3])
    vectors = list(extractors._on_device(None, tiny, "cuda", photos))
    assert (len(vectors), card, tiny.run_on("cuda-ieee").key) == (3, [3, 3], tiny.key)
