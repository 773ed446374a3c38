"""Training CM-supplement, the plain CNN or DCCNN from random weights."""

import torch
from torch import nn

from tagsmith.core.encoder import Encoder
from tagsmith.core.hashing import digest, file_hash
from tagsmith.encoders.graphs import blank_image, export_graph
from tagsmith.encoders.networks import parameter_count
from tagsmith.encoders.version import version_of
from tagsmith.papers.cm_supplement.costs import costs
from tagsmith.papers.cm_supplement.networks import (
    SIZE,
    DoubleChannel,
    cm_supplement,
    plain_cnn,
    rarity,
)
from tagsmith.papers.cm_supplement.settings import ScratchSettings
from tagsmith.papers.training.examples import Examples, decoded
from tagsmith.papers.training.job import FittedNetwork, Job, scoring, start_at_prior
from tagsmith.papers.training.loop import Learner, Trainer


def build(settings: ScratchSettings, labels: int) -> nn.Module:
    if settings.architecture == "cm_supplement":
        switches = settings.model_dump(include={"dilation", "supplement", "inception"})
        return cm_supplement(labels, settings.dropout, **switches)
    return (DoubleChannel if settings.architecture == "dccnn" else plain_cnn)(
        labels, settings.dropout
    )


def scratch_trainer(settings: ScratchSettings, job: Job, examples: Examples) -> Trainer:
    torch.manual_seed(settings.seed)
    known = torch.from_numpy(job.targets[job.train])
    network = build(settings, labels=known.shape[1])
    for name, layer in network.named_modules():
        if name.endswith("output"):
            start_at_prior(layer, known)
    learners = [Learner(network)]
    if isinstance(network, DoubleChannel):
        learners = [Learner(network.common), Learner(network.rare, rarity(known))]
    scorer = nn.Sequential(network, scoring(settings.loss))
    return Trainer(
        scorer, examples, job.targets, job.train, job.stopping, settings, job.device, learners
    )


def train_from_scratch(settings: ScratchSettings, job: Job) -> FittedNetwork:
    trainer = scratch_trainer(settings, job, decoded(job.photos, SIZE))
    network = trainer.network.get_submodule("0")
    history = trainer.fit(job.checkpoint)
    scores = trainer.scores(job.rows)

    graph = job.folder / "network.onnx"
    export_graph(trainer.network, blank_image(SIZE), graph, outputs=("scores",))
    encoder = Encoder(
        key=digest(file_hash(graph), version_of("loader")),
        graph=graph,
        output="scores",
        size=SIZE,
        views=[scores.shape[1]],
        backbone=settings.architecture,
        revision="trained from scratch",
        licence="that of the training images",
        parameters=parameter_count(network),
    )
    return FittedNetwork(encoder, scores, history, costs(network, SIZE, settings.batch_size))
