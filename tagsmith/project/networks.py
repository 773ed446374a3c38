"""What `finetune` and `train_cm` share."""

import shutil
from collections.abc import Callable

import pandas as pd
from filelock import FileLock
from ruamel.yaml import YAML

from tagsmith.cache.folder import cache_folder
from tagsmith.core.hashing import digest
from tagsmith.core.manifest import Manifest
from tagsmith.core.metrics import mean_average_precision
from tagsmith.encoders.devices import choose_device
from tagsmith.labels.spreadsheet import write_csv
from tagsmith.learning.protocol import Trained, calibrated
from tagsmith.papers.training.job import FittedNetwork, Job
from tagsmith.papers.training.settings import TrainingSettings
from tagsmith.project.publishing import Result, publish
from tagsmith.project.workspace import FINGERPRINTS, Workspace


def train_network[Chosen: TrainingSettings](
    space: Workspace, method: str, train: Callable[[Chosen, Job], FittedNetwork], settings: Chosen
) -> dict[str, float]:
    manifest = Manifest.load(space.manifest)
    device = choose_device(space.params.device)
    # A checkpoint is resumed only by the same code, weights, settings and data.
    fingerprints = YAML(typ="safe").load(space.root / FINGERPRINTS)
    code = [fingerprints["code"][stage] for stage in ("finetune", "train_cm")]
    weights = fingerprints["networks"].get(method.removeprefix("cnn-"))
    key = digest(code, weights, settings.model_dump(), manifest.content_hash(), device)
    with FileLock(cache_folder("checkpoints") / f"{key}.lock"):
        job = Job.of(manifest, space.images, device, cache_folder("checkpoints", key))
        fitted = train(settings, job)
        train_map = mean_average_precision(job.targets[job.train], fitted.scores[job.train])
        details = fitted.details | {
            "train_map": round(train_map, 5),
            "best_epoch": fitted.history.best_epoch,
            "curves": fitted.history.curves,
        }
        trained = calibrated(Trained([fitted.encoder], [], manifest, fitted.scores, details))
        publish(
            space, Result(method, trained, manifest, {"network": settings.model_dump(mode="json")})
        )
        write_csv(pd.DataFrame(fitted.history.curves), space.report("training") / f"{method}.csv")
        shutil.rmtree(job.folder)
    return {"training_images_per_second": round(fitted.history.images_per_second, 1)}
