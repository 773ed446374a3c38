"""On a GPU, with drawn 500 x 375 JPEG files and random weights, so it needs no download.
DenseNet201 is tuned whole for five epochs, against a torchvision loop with a two-worker DataLoader;
tagsmith's time includes decoding and validation. Each network's scores on the card are then
compared with the CPU's."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import timm
import torch
from torch import nn

from benchmarks.common import Row, compared, timed
from benchmarks.plain_loops import plain_rate
from tagsmith.datasets.demo import scene
from tagsmith.encoders.backbones import find_weights, load_network
from tagsmith.encoders.devices import choose_device
from tagsmith.papers.cm_supplement.networks import SIZE, DoubleChannel, cm_supplement, plain_cnn
from tagsmith.papers.training.examples import decoded
from tagsmith.papers.training.loop import Trainer
from tagsmith.papers.training.settings import TrainingSettings
from tagsmith.photos.identity import ListedPhoto, Photo

LABELS = 20


def measure(images: int = 3200, epochs: int = 5, device: str | None = None) -> Iterator[Row]:
    device = device or choose_device("cuda")
    targets = (np.random.default_rng(0).random((images, LABELS)) < 0.2).astype(np.int8)
    rows, settings = np.arange(images), TrainingSettings(epochs=epochs, patience=epochs)
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{number}.jpg") for number in rows]
        for number, path in enumerate(paths):
            scene(number)[0].resize((500, 375)).save(path, quality=90)
        photos = [ListedPhoto(path, Photo(path).identity) for path in paths]
        torch.save(timm.create_model("densenet201").state_dict(), weights := Path(scratch, "w.pth"))
        densenet = load_network(find_weights("densenet201", weights))

        def train(name: str, network: nn.Module, size: int) -> Trainer:
            examples = decoded(photos, size)
            trainer = Trainer(network, examples, targets, rows, rows[:64], settings, device)
            trainer.fit(Path(scratch, f"{name}.pt"))
            return trainer

        tuned = nn.Sequential(densenet, nn.Linear(densenet.views[0], LABELS))
        seconds, first = timed(lambda: train("DenseNet201", tuned, densenet.size))
        ours = images * epochs / seconds
        theirs = plain_rate(paths, targets, device, epochs, last_block_only=False)
        yield compared(
            "fine-tuning", f"{ours:.0f} images/s", f"{theirs:.0f} images/s", f"{ours / theirs:.1f}x"
        )

        others = {"CM-supplement": cm_supplement, "plain CNN": plain_cnn, "DCCNN": DoubleChannel}
        trainers = {"DenseNet201": first}
        trainers |= {name: train(name, build(LABELS), SIZE) for name, build in others.items()}
        for name, trainer in trainers.items():
            on_card = torch.from_numpy(trainer.scores(rows[:8])).sigmoid()
            with torch.no_grad():
                on_cpu = trainer.network.cpu()(trainer.examples.inputs[:8, 0].cpu()).sigmoid()
            yield compared(
                f"{name}, largest difference from the CPU", f"{(on_card - on_cpu).abs().max():.1e}"
            )
