"""Fusion, set up for a set of features."""

from tagsmith.encoders import text
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.fusion.settings import FusionSettings
from tagsmith.learning.task import Task


def method(task: Task) -> FusionTagger:
    settings = FusionSettings(**task.settings)
    fusion = FusionTagger(task.features.views, try_correlations=settings.correlations)
    start = 0
    for encoder in task.features.encoders:
        if settings.label_names and text.reads_text(encoder):
            names = text.meanings_for(encoder, task.meanings, task.weights)
            return fusion.set_params(names=names, names_start=start)
        start += encoder.width
    return fusion
