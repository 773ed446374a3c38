from pathlib import Path

import numpy as np
import pytest
import torch
from helpers import listed, manifest_of, toy_problem
from safetensors.torch import save_file
from torch import nn

from tagsmith import TagsmithError
from tagsmith.encoders import accelerated
from tagsmith.encoders.backbones import find_weights, load_network
from tagsmith.encoders.embedding import embed, run_graph
from tagsmith.encoders.networks import Normalise, TimmBody, parameter_count
from tagsmith.papers.cm_supplement.activations import Elu
from tagsmith.papers.cm_supplement.costs import costs
from tagsmith.papers.cm_supplement.networks import DoubleChannel, cm_supplement, plain_cnn, rarity
from tagsmith.papers.training.examples import Examples, random_view
from tagsmith.papers.training.finetuning import TunedNetwork, finetune
from tagsmith.papers.training.job import Job
from tagsmith.papers.training.loop import Learner, Trainer
from tagsmith.papers.training.losses import LOSSES
from tagsmith.papers.training.settings import FinetuneSettings, TrainingSettings
from tagsmith.papers.training.surgery import split_before_last_block


def test_the_elu_of_16_bit_training_and_its_slope_are_torchs_but_for_rounding():
    coarse = torch.linspace(-12, 4, 4001).bfloat16().requires_grad_()
    exact = coarse.detach().float().requires_grad_()
    ours, theirs = Elu()(coarse), nn.functional.elu(exact)
    (3 * (ours.sum() + theirs.sum())).backward()
    torch.testing.assert_close(ours.float(), theirs, rtol=2**-8, atol=1e-6)
    torch.testing.assert_close(coarse.grad.float(), exact.grad, rtol=2**-7, atol=0)


def test_parameter_counts_are_those_worked_out_from_the_tables():
    assert parameter_count(cm_supplement(20)) == 3_628_380
    assert parameter_count(DoubleChannel(20)) == 5_905_320


@pytest.mark.parametrize("switch", ["dilation", "supplement", "inception"])
def test_each_switch_changes_the_network(switch):
    whole, without = (costs(cm_supplement(4, **s), 256, 2) for s in ({}, {switch: False}))
    assert whole["multiply_adds"] != without["multiply_adds"]
    assert (whole["layers"] == without["layers"]) == (switch == "dilation")


def test_cm_supplement_computes_the_papers_dilated_convolutions():
    network, pixels = cm_supplement(4), torch.randint(255, (2, 256, 256, 3), dtype=torch.uint8)
    maps = Normalise()(pixels)
    for layer, stride in ((network.conv1, 4), (network.conv2, 2)):
        z = nn.functional.conv2d(maps, layer.weight, layer.bias, stride, dilation=2)
        maps = nn.functional.elu(torch.cat([z, -z], dim=1))
    torch.testing.assert_close(network[:5](pixels), maps)


def test_multiply_adds_and_memory_of_the_plain_cnn():
    measured = costs(plain_cnn(20), 256, batch_size=8)
    convolutions = 62**2 * 300 * 20 + 29**2 * 500 * 40 + 24**2 * 1440 * 60
    assert measured["multiply_adds"] == convolutions + 2_160_000 + 1_000_000 + 20_000
    assert 13.2 < measured["peak_megabytes_tagging"] < measured["peak_megabytes_training"] / 3


def test_images_are_sampled_by_their_rarest_label():
    weights = rarity(torch.tensor([[1, 0], [1, 0], [1, 1], [0, 0]]))
    torch.testing.assert_close(weights, torch.tensor([1 / 3, 1 / 3, 1, 1 / 4]))


@pytest.mark.parametrize("name", LOSSES)
def test_a_loss_pulls_the_right_way_and_not_on_ignored_labels(name):
    logits = torch.zeros(2, 3, requires_grad=True)
    LOSSES[name](logits, torch.tensor([[1, 0, -1], [0, 0, 0]])).backward()
    assert logits.grad[0].sign().tolist() == [-1, 1, 0]
    assert logits.grad.isfinite().all()


def test_softmax_loss_is_cross_entropy_against_scaled_labels():
    logits, targets = torch.randn(2, 3), torch.tensor([[1, 1, 0], [0, 0, 1]])
    expected = nn.functional.cross_entropy(logits, targets / targets.sum(1, keepdim=True))
    torch.testing.assert_close(LOSSES["softmax"](logits, targets), expected)


def test_augmentation_moves_pixels_only_within_each_image():
    pixels = (torch.arange(8)[:, None, None, None] * 32 + torch.arange(32)[:, None]).to(torch.uint8)
    moved = random_view(pixels.expand(8, 32, 32, 3))
    assert (moved // 32 == torch.arange(8)[:, None, None, None]).all()
    assert len({tuple(row.tolist()) for row in moved[:, 0, :, 0] % 32}) > 3


def trainer(device="cpu", **settings):
    X, Y = toy_problem()
    torch.manual_seed(0)
    network = nn.Sequential(nn.Linear(20, 32), nn.ReLU(), nn.Dropout(0.3), nn.Linear(32, 6))
    settings = TrainingSettings(**{"learning_rate": 0.02, "epochs": 6} | settings)
    examples = Examples(torch.from_numpy(X)[:, None])
    return Trainer(network, examples, Y, np.arange(200), np.arange(200, 300), settings, device)


def test_an_interrupted_run_resumes_to_the_same_result(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("tagsmith.papers.training.loop.SECONDS_BETWEEN_CHECKPOINTS", 0)
    whole, broken, resumed = (trainer(schedule="cosine") for _ in range(3))
    history = whole.fit(tmp_path / "whole.pt")
    calls = iter(range(45))
    broken.network.register_forward_hook(lambda *_: next(calls) * 0 or None)
    with pytest.raises(StopIteration):
        broken.fit(tmp_path / "broken.pt")
    assert resumed.fit(tmp_path / "broken.pt").curves == history.curves
    assert "Resuming after epoch 2" in capsys.readouterr().err
    np.testing.assert_array_equal(resumed.scores(np.arange(300)), whole.scores(np.arange(300)))


def test_training_stops_early_and_keeps_the_best_epoch(tmp_path):
    stopping = trainer(epochs=200, patience=2)
    history = stopping.fit(tmp_path / "checkpoint.pt")
    assert len(history.curves) == history.best_epoch + 2 < 200
    assert stopping._map(stopping.val) == max(point["val_map"] for point in history.curves) > 0.7


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [("constant", [1, 1, 1]), ("warm_up", [0.1, 1, 1]), ("cosine", [0.1, 0.5, 0])],
)
def test_the_rate_at_the_start_middle_and_end_of_a_schedule(schedule, shares, tmp_path):
    run, rates = trainer(schedule=schedule, epochs=10, patience=10), []
    run.optimizer.register_step_pre_hook(lambda o, *_: rates.append(o.param_groups[0]["lr"]))
    run.fit(tmp_path / "checkpoint.pt")
    seen = np.array(rates)[[0, len(rates) // 2, -1]]
    np.testing.assert_allclose(seen / run.settings.learning_rate, shares, atol=1e-3)


def test_a_nan_loss_stops_with_a_message(tmp_path):
    with pytest.raises(TagsmithError, match=r"NaN.*lower learning_rate"):
        trainer(learning_rate=1e30).fit(tmp_path / "checkpoint.pt")


@pytest.mark.parametrize(
    "name", ["test_resnet", "vit_tiny_patch16_224", "test_convnext", "test_efficientnet"]
)
def test_the_two_halves_compute_the_whole(name):
    import timm

    body = TimmBody(timm.create_model(name)).eval()
    pixels = torch.randint(255, (2, 224, 224, 3), dtype=torch.uint8)
    early, last = split_before_last_block(body, name)
    torch.testing.assert_close(last(early(pixels)), body(pixels))
    assert parameter_count(last) > 0
    assert not set(early.parameters()) & set(last.parameters())


@pytest.mark.parametrize("tune", ["head", "last_block", "all"])
def test_a_fine_tuned_graph_gives_what_training_saw(tune, scenes, tiny_weights, tmp_path):
    photos = listed(sorted(scenes.glob("*.jpg"))[:12])
    job = Job(photos, toy_problem(12)[1], np.arange(8), np.arange(8, 12), "cpu", tmp_path)
    settings = FinetuneSettings(
        backbone="test_resnet",
        weights=tiny_weights,
        tune=tune,
        epochs=1,
        crops=True,
        loss="softmax",
    )
    fitted = finetune(settings, job)
    np.testing.assert_allclose(list(run_graph(fitted.encoder, photos)), fitted.scores, atol=1e-3)
    features = fitted.encoder.as_features(fitted.details["feature_width"])
    cached = embed(features, photos, compute=pytest.fail)
    np.testing.assert_allclose(list(run_graph(features, photos)), cached, atol=1e-3)

    stock = load_network(find_weights("test_resnet", tiny_weights))
    untouched = np.array(list(accelerated.run(stock, photos, stock.size, "cpu")))
    assert np.allclose(untouched, cached, atol=1e-4) == (tune == "head")


def test_alexnet_gives_fc7_after_its_relu_and_can_be_tuned_on_crops(tmp_path):
    from torchvision.models import alexnet
    from torchvision.transforms.functional import normalize

    reference = alexnet().eval()
    torch.save(reference.state_dict(), tmp_path / "alexnet.pth")
    backbone = load_network(find_weights("alexnet", tmp_path / "alexnet.pth"))
    pixels = torch.randint(255, (1, 227, 227, 3), dtype=torch.uint8)
    reference.classifier[6] = nn.Identity()
    images = normalize(
        pixels.permute(0, 3, 1, 2) / 255, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
    )
    torch.testing.assert_close(backbone(pixels), reference(images))
    network = TunedNetwork(backbone, 3, FinetuneSettings(backbone="alexnet", crops=True)).eval()
    features, scores = network(pixels)
    torch.testing.assert_close(features, reference(images))
    assert scores.shape == (1, 3)


def test_the_wrong_weights_are_refused(tmp_path):
    save_file({"other": torch.zeros(1)}, tmp_path / "other.safetensors")
    with pytest.raises(TagsmithError, match="can't load other"):
        load_network(find_weights("test_resnet", tmp_path / "other.safetensors"))
    with pytest.raises(TagsmithError, match="unknown backbone 'resnet5'"):
        find_weights("resnet5")


def test_a_network_neither_learns_from_the_validation_photos_nor_stops_by_them(tmp_path):
    splits = ["train", "train", "val", "test"] * 20
    job = Job.of(manifest_of([["cat"]] * 80, splits), Path(), "cpu", tmp_path)
    assert {splits[row] for row in [*job.train, *job.stopping]} == {"train"}
    assert (len(job.train), len(job.stopping), len({*job.train, *job.stopping})) == (35, 5, 40)
    assert job.targets[:4, 0].tolist() == [1, 1, -1, -1]


def test_a_damaged_checkpoint_is_trained_past(tmp_path):
    history = trainer().fit(checkpoint := tmp_path / "checkpoint.pt")
    checkpoint.write_bytes(checkpoint.read_bytes()[:999])
    assert trainer().fit(checkpoint).curves == history.curves


def test_a_card_runs_without_tf32_and_mps_without_channels_last(scenes):
    class Probe(nn.Module):
        def forward(self, pixels):
            self.seen = torch.backends.cudnn.conv.fp32_precision
            return pixels.flatten(1)

    before = torch.backends.cudnn.conv.fp32_precision
    next(accelerated.run(probe := Probe(), listed([scenes / "scene-000.jpg"]), 8, "cpu"))
    assert (before, probe.seen, torch.backends.cudnn.conv.fp32_precision) == (
        "tf32",
        "ieee",
        "tf32",
    )
    assert accelerated.memory_format("mps") == torch.contiguous_format


def test_a_finished_run_goes_on_as_if_it_had_been_longer_from_the_start(tmp_path):
    trainer(epochs=3).fit(tmp_path / "extended.pt")
    extended = trainer().fit(tmp_path / "extended.pt")
    assert extended.curves == trainer().fit(tmp_path / "whole.pt").curves


def test_an_epoch_has_every_image_in_batches_of_one_size():
    batches = Learner(nn.Identity()).batches(images=70, steps=3)
    assert batches.shape == (3, 24)
    assert batches.unique().tolist() == list(range(70))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA card")
@pytest.mark.parametrize("optimizer", ["adamw", "sgd"])
def test_replayed_steps_learn_what_eager_ones_do(optimizer, tmp_path, monkeypatch):
    settings = {"optimizer": optimizer, "schedule": "cosine"}
    (replayed := trainer("cuda", **settings)).fit(tmp_path / "replayed.pt")
    monkeypatch.setattr("tagsmith.papers.training.loop.Replayed", lambda step: step)
    (eager := trainer("cuda", **settings)).fit(tmp_path / "eager.pt")
    np.testing.assert_allclose(replayed.scores(eager.val), eager.scores(eager.val), atol=1e-3)
