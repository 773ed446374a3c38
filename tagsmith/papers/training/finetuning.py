"""Fine-tuning a pretrained backbone (Deep-CC, section 2.2; the CRF paper, section 2.1).

The network is a frozen trunk and a top that learns. The trunk's output is computed once and
cached, which is what makes fine-tuning practical on a CPU.
"""

import math
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from tagsmith.core.encoder import Encoder
from tagsmith.core.errors import TagsmithError
from tagsmith.core.hashing import digest, file_hash
from tagsmith.encoders.accelerated import run
from tagsmith.encoders.backbones import find_weights, load_network
from tagsmith.encoders.devices import arithmetic_of
from tagsmith.encoders.embedding import EmbeddingCache, embed, run_graph
from tagsmith.encoders.graphs import blank_image, export_graph
from tagsmith.encoders.networks import PretrainedNetwork, parameter_count
from tagsmith.encoders.version import version_of
from tagsmith.papers.deep_cc.bag import Bag, Classifier
from tagsmith.papers.training.examples import Examples, decoded, scratch_array
from tagsmith.papers.training.job import FittedNetwork, Job, scoring, start_at_prior
from tagsmith.papers.training.loop import Trainer
from tagsmith.papers.training.settings import FinetuneSettings
from tagsmith.papers.training.surgery import split_before_last_block
from tagsmith.photos.identity import ListedPhoto


class TunedNetwork(nn.Module):
    def __init__(
        self, backbone: PretrainedNetwork, labels: int, settings: FinetuneSettings
    ) -> None:
        super().__init__()
        if settings.crops and not _gives_square_maps(backbone):
            raise TagsmithError(f"crops needs a convolutional backbone, not {settings.backbone}")
        bag = Bag(backbone.neck, settings.crops)
        parts: tuple[list[nn.Module], list[nn.Module]]
        if settings.tune == "last_block":
            early, last = split_before_last_block(backbone.body, settings.backbone)
            parts = [early], [last, bag]
        else:
            parts = (
                ([backbone.body, bag], [])
                if settings.tune == "head"
                else ([], [backbone.body, bag])
            )
        self.trunk, self.top = nn.Sequential(*parts[0]), nn.Sequential(*parts[1])
        self.trunk.requires_grad_(False)
        self.classifier = Classifier(backbone.views[0], labels, settings.dropout)
        self.scoring = scoring(settings.loss)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        bag = self.top(self.trunk(pixels))
        return bag[:, 0], self.scoring(self.classifier(bag))


def untuned(backbone: PretrainedNetwork, settings: FinetuneSettings, job: Job) -> TunedNetwork:
    torch.manual_seed(settings.seed)
    network = TunedNetwork(backbone, job.targets.shape[1], settings)
    start_at_prior(network.classifier.linear, torch.from_numpy(job.targets[job.train]))
    return network


def tuning_trainer(
    network: TunedNetwork, settings: FinetuneSettings, job: Job, examples: Examples
) -> Trainer:
    """`examples` are what the network's top takes in."""
    head_rate = settings.head_learning_rate or settings.learning_rate
    return Trainer(
        nn.Sequential(network.top, network.classifier, network.scoring),
        *(examples, job.targets, job.train, job.stopping, settings, job.device),
        parameter_groups=[
            {"params": [p for p in network.top.parameters() if p.requires_grad]},
            {"params": list(network.classifier.parameters()), "lr": head_rate},
        ],
    )


def finetune(settings: FinetuneSettings, job: Job) -> FittedNetwork:
    weights = find_weights(settings.backbone, settings.weights)
    backbone = load_network(weights)
    network, labels = untuned(backbone, settings, job), job.targets.shape[1]
    stock = Encoder(
        key=digest(
            weights.backbone, weights.hash, settings.tune, settings.crops, version_of("trunk")
        ),
        graph=job.folder / "trunk.onnx",
        size=backbone.size,
        views=backbone.views,
        backbone=weights.backbone,
        revision=weights.revision,
        licence=weights.licence,
        parameters=parameter_count(network),
    )
    if settings.tune == "all":
        examples = decoded(job.photos, backbone.size)
    else:
        examples = _frozen_outputs(network.trunk, stock, job, mirrored=settings.augment)

    trainer = tuning_trainer(network, settings, job, examples)
    history = trainer.fit(job.checkpoint)
    bags = trainer.outputs(network.top, job.rows)
    with torch.no_grad():
        scores = network.scoring(network.classifier.cpu().eval()(torch.from_numpy(bags))).numpy()

    graph = job.folder / "network.onnx"
    export_graph(network, blank_image(backbone.size), graph, outputs=("features", "scores"))
    tuned = {"key": digest(file_hash(graph), version_of("loader")), "graph": graph}
    encoder = stock.model_copy(update=tuned | {"output": "scores", "views": [labels]})
    features = encoder.as_features(bags.shape[2]).run_on(arithmetic_of(job.device))
    identities = [photo.identity for photo in job.photos]
    EmbeddingCache(features.key).put(identities, bags[:, 0])  # so that extracting them is free
    return FittedNetwork(encoder, scores, history, {"feature_width": bags.shape[2]})


class _Flat(nn.Module):
    def __init__(self, trunk: nn.Module, mirror: bool) -> None:
        super().__init__()
        self.trunk, self.mirror = trunk, mirror

    def forward(self, pixels: Tensor) -> Tensor:
        return self.trunk(pixels.flip(2) if self.mirror else pixels).flatten(1)


def _frozen_outputs(trunk: nn.Module, stock: Encoder, job: Job, mirrored: bool) -> Examples:
    shape = trunk.eval()(blank_image(stock.size)).shape[1:]
    outputs = scratch_array((len(job.photos), 1 + mirrored, math.prod(shape)), np.float32)
    for view in range(1 + mirrored):
        module = _Flat(trunk, mirror=view == 1)
        encoder = stock.model_copy(update={"key": f"{stock.key}-trunk{view}"}).run_on(
            arithmetic_of(job.device)
        )

        def compute(photos: list[ListedPhoto], module: nn.Module = module) -> Iterator[np.ndarray]:
            if job.device != "cpu":
                return run(module, photos, stock.size, job.device)
            export_graph(module, blank_image(stock.size), stock.graph)
            return run_graph(stock, photos)

        embed(encoder, job.photos, compute, out=outputs[:, view])
    return Examples(torch.from_numpy(outputs).unflatten(2, shape))


def _gives_square_maps(backbone: PretrainedNetwork) -> bool:
    with torch.no_grad():
        shape = backbone.body(blank_image(backbone.size)).shape
    return len(shape) == 4 and shape[2] == shape[3]
