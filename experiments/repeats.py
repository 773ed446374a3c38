"""Training CM-supplement and its rivals from several seeds, and with changed settings.

The runs use the pipeline's data and training code, but make no bundles, and train side by side.
"""

import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import torch
from joblib import Parallel, delayed

from tagsmith.cache.folder import cache_folder
from tagsmith.core.files import atomic
from tagsmith.core.hashing import digest
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import mean_precisions, unit_weights
from tagsmith.core.parallel import core_count
from tagsmith.core.progress import hush, say
from tagsmith.encoders.devices import choose_device
from tagsmith.papers.cm_supplement.networks import SIZE
from tagsmith.papers.cm_supplement.settings import ScratchSettings
from tagsmith.papers.cm_supplement.training import scratch_trainer
from tagsmith.papers.training.examples import Examples, decoded
from tagsmith.papers.training.job import Job
from tagsmith.project.workspace import Workspace

SEEDS = (0, 1, 2)
GIGABYTES_A_WORKER = 8


@dataclass(frozen=True)
class Run:
    name: str
    settings: ScratchSettings
    file: Path
    """Where its scores and its curve go. A run whose file exists is not trained again."""

    @property
    def checkpoint(self) -> Path:
        return cache_folder("checkpoints", "repeats") / f"{self.file.stem}.pt"

    def save(self, scores: np.ndarray, record: dict[str, Any]) -> None:
        with atomic(self.file) as temporary, temporary.open("wb") as file:
            np.savez(file, scores=scores, record=json.dumps(record))

    def load(self) -> tuple[np.ndarray, dict[str, Any]]:
        with np.load(self.file) as stored:
            return stored["scores"], json.loads(str(stored["record"]))


def series_of(space: Workspace, plan: list[dict[str, Any]]) -> list[list[Run]]:
    """For each entry of the plan and each seed, the runs that continue each other."""
    manifest, named = Manifest.load(space.manifest), space.params.scratch
    data = digest(manifest.ids, list(manifest.images["split"]), manifest.targets().tolist())

    def run(name: str, base: str, changes: dict[str, Any]) -> Run:
        settings = ScratchSettings.model_validate(named[base].model_dump() | changes)
        key = digest(data, settings.model_dump(mode="json"))[:8]
        return Run(name, settings, space.data("repeats", f"{name}-{settings.seed}-{key}.npz"))

    return [
        [run(name, entry["of"], {**given, "seed": seed}) for name, given in entry["runs"].items()]
        for entry in plan
        for seed in entry.get("seeds", SEEDS)
    ]


def train_all(space: Workspace, every_series: list[list[Run]]) -> None:
    if not (waiting := [series for series in every_series if not series[-1].file.exists()]):
        return
    device = choose_device(space.params.device)
    job = Job.of(Manifest.load(space.manifest), space.images, device, cache_folder("checkpoints"))
    pixels = decoded(job.photos, SIZE).inputs.numpy()
    side_by_side = Parallel(_workers(device), mmap_mode="c", return_as="generator_unordered")
    for finished in side_by_side(delayed(_train)(series, job, pixels) for series in waiting):
        say(finished)


def figures_of(space: Workspace, runs: Iterable[Run]) -> Iterator[dict[str, Any]]:
    manifest = Manifest.load(space.manifest)
    targets, test = manifest.assumed_targets(), manifest.rows_in("test")
    learned = Job.of(manifest, space.images, "cpu", Path()).train

    def map_11pt(scores: np.ndarray, rows: np.ndarray) -> float:
        weights = unit_weights(len(targets[rows]))
        return round(mean_precisions(targets[rows], scores[rows], weights)[1][0], 5)

    for run in runs:
        scores, record = run.load()
        yield {
            "name": run.name,
            "seed": run.settings.seed,
            "machine": record["machine"],
            "epochs": len(record["curves"]),
            "best_epoch": record["best_epoch"],
            "test": map_11pt(scores, test),
            "training": map_11pt(scores, learned),
        }


def _train(series: list[Run], job: Job, pixels: np.ndarray) -> str:
    hush()
    examples = Examples(torch.from_numpy(pixels)).on(job.device)
    for earlier, run in zip([None, *series], series, strict=False):
        if run.file.exists():
            continue
        if earlier and earlier.checkpoint.exists() and not run.checkpoint.exists():
            shutil.copy(earlier.checkpoint, run.checkpoint)
        trainer = scratch_trainer(run.settings, job, examples)
        record = vars(trainer.fit(run.checkpoint))
        machine = torch.cuda.get_device_name() if job.device == "cuda" else job.device
        run.save(trainer.scores(job.rows), record | {"machine": machine})
    for run in series:
        run.checkpoint.unlink(missing_ok=True)
    return f"Trained {run.name} from seed {run.settings.seed}"


def _workers(device: str) -> int:
    """One small network can't keep a card busy, and cores do most with a network each."""
    if device == "cuda":
        memory = torch.cuda.get_device_properties().total_memory
    else:
        memory = psutil.virtual_memory().total
    return max(1, min(memory // (GIGABYTES_A_WORKER * 10**9), core_count()))
