"""Fusion, set up for a set of features."""

from tagsmith.encoders import text
from tagsmith.fusion.estimator import FusionTagger
from tagsmith.fusion.settings import FusionSettings
from tagsmith.learning.task import Task


def method(task: Task) -> FusionTagger:
    settings = FusionSettings(**task.settings)
    fusion = FusionTagger(task.features.views, try_correlations=settings.correlations)
    start = task.features.first_column_of(text.BACKBONE)
    if settings.label_names and start is not None:
        fusion.set_params(names=text.embed_words(task.meanings, task.weights), names_start=start)
    return fusion
