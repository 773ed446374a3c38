"""The share of 1,000 simulated test sets of 499 images whose 95% interval holds the truth, which
is the figure's mean over those sets. The images are drawn with replacement from all of a data set.
Their scores are fusion's held-out ones, or are drawn afresh from two normal curves a word, 1.5 to
4 deviations apart. A difference is `best` less `fast`, or two such made-up models. Each share has
a standard error of 0.7."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import expit

from benchmarks.common import Row, made_by_results, manifest_of
from tagsmith.core import metrics
from tagsmith.core.intervals import bootstrap_weights, interval
from tagsmith.core.scores import load_scores

IMAGES, THRESHOLD = 499, 0.3
SHOWN = {
    "map": "mAP",
    "f1_at_5": "top-5 F1",
    "f1_thresholded": "thresholded F1",
    "image_f1_at_5": "per-image F1",
    "micro_f1": "micro-F1",
}
Scorer = Callable[[np.ndarray], np.ndarray]
"""From rows of the data set to their scores."""


def measure(sets: int = 1000) -> Iterator[Row]:
    random = np.random.default_rng(0)
    for dataset in ("corel5k", "voc2007"):
        targets = manifest_of(dataset).targets()
        models = {"fusion's": [_fusion(dataset, preset) for preset in ("best", "fast")]}
        if dataset == "corel5k":
            apart = random.uniform(1.5, 4, size=(len(targets[0]),))
            models["made up"] = [_made_up(targets, apart * k, random) for k in (1, 0.9)]
        for name, (first, second) in models.items():
            samples = random.integers(len(targets), size=(sets, IMAGES))
            drawn = [_draws(targets[rows], first(rows), second(rows)) for rows in samples]
            shares = {figure: _coverage([each[figure] for each in drawn]) for figure in drawn[0]}
            yield {"labels": dataset, "scores": name} | shares


def _fusion(dataset: str, preset: str) -> Scorer:
    scores = load_scores(made_by_results(f"data/{dataset}/scores/fusion-{preset}.parquet"))
    return scores.loc[manifest_of(dataset).ids].to_numpy().__getitem__


def _made_up(targets: np.ndarray, apart: np.ndarray, random: np.random.Generator) -> Scorer:
    prior = np.log(targets.mean(axis=0))
    return lambda rows: expit(prior + apart * (random.normal(targets[rows] * apart) - apart / 2))


def _draws(targets: np.ndarray, first: np.ndarray, second: np.ndarray) -> dict[str, np.ndarray]:
    weights = bootstrap_weights(IMAGES)
    figures = metrics.figures(targets, first, first > THRESHOLD, weights)
    gain = figures["map"] - metrics.mean_precisions(targets, second, weights)[0]
    return {title: figures[name] for name, title in SHOWN.items()} | {"difference in mAP": gain}


def _coverage(draws_of_each_set: list[np.ndarray]) -> str:
    truth = np.mean([draws[0] for draws in draws_of_each_set])
    low, high = np.transpose([interval(draws) for draws in draws_of_each_set])
    return f"{np.mean((low <= truth) & (truth <= high)):.1%}"
