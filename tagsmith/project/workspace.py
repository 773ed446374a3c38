"""Where a data set's files are in a project. dvc.yaml declares the same paths."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tagsmith.cache.files import file_state
from tagsmith.core.errors import TagsmithError
from tagsmith.datasets.settings import DatasetSettings, is_url
from tagsmith.encoders.runtime import GraphDevice
from tagsmith.encoders.settings import ExtractorSettings
from tagsmith.labels.image_names import ImageIndex
from tagsmith.photos.s3 import S3Object, is_s3
from tagsmith.project.settings import EstimatorSettings, Params, load_params

PARAMS, FINGERPRINTS = "params.yaml", "fingerprints.yaml"


@dataclass(frozen=True)
class Workspace:
    root: Path
    params: Params
    name: str

    @classmethod
    def open(cls, root: Path, dataset: str | None = None) -> Self:
        """By default, of the first data set in `run`."""
        params = load_params(root / PARAMS)
        if (name := dataset or params.run.datasets[0]) not in params.datasets:
            raise TagsmithError(f"there is no data set {name!r}, only {', '.join(params.datasets)}")
        return cls(root, params, name)

    @property
    def settings(self) -> DatasetSettings:
        return self.params.datasets[self.name]

    def path(self, named: Path | str | None) -> Path | None:
        """Where a file that params.yaml names is."""
        return self.root / Path(named).expanduser() if named else None

    def extractor(self, name: str) -> ExtractorSettings:
        settings = self.params.extractors[name]
        return settings.model_copy(update={"weights": self.path(settings.weights)})

    @property
    def tagging_device(self) -> GraphDevice:
        """Bundles don't run on Apple's GPUs."""
        return "cpu" if self.params.device == "mps" else self.params.device

    @property
    def preset(self) -> str:
        """The features that a project is taught on."""
        run = self.params.run
        if not (names := [name for name in run.train_fusion if name in run.extract]):
            raise TagsmithError(
                "run.train_fusion names no features of run.extract; add fast or best"
            )
        return "best" if "best" in names else names[0]

    @property
    def label_paths(self) -> list[Path]:
        return [self.root / path.expanduser() for path in self.settings.label_paths]

    def state_of_labels(self) -> list[str]:
        """Changes with the settings, the answers, the corrections and the label files."""
        files = [self.root / PARAMS, *self.answers.glob("*.jsonl"), *self.corrections.glob("*")]
        return sorted(file_state(file) for file in (*files, *self.label_paths) if file.exists())

    def estimator(self, name: str) -> EstimatorSettings:
        """A method's file, if it is the user's, and its settings."""
        sections = {
            "fusion": self.params.fusion.model_dump(),
            "ecc": self.params.ecc.model_dump(),
            "svm": {"C": self.params.ecc.C},
        }
        if name in sections:
            return EstimatorSettings(settings=sections[name])
        own = self.params.estimators.get(name, EstimatorSettings())
        return own.model_copy(update={"file": self.path(own.file)})

    @property
    def local_source(self) -> Path | None:
        source = self.settings.source
        return None if not source or is_url(source) or is_s3(source) else self.path(source)

    @property
    def s3_source(self) -> str | None:
        source = self.settings.source
        return f"{source.rstrip('/')}/" if source and is_s3(source) else None

    @property
    def in_place(self) -> bool:
        """A folder is read where it is. As a stage's output, DVC would delete it."""
        return self.local_source is not None and self.local_source.is_dir()

    @property
    def images(self) -> Path:
        return self.local_source if self.local_source and self.in_place else self.data("raw")

    @property
    def folders(self) -> dict[str, Path]:
        """The user's folders, by their paths below `images`."""
        return {name: self.images / name for name in self.settings.folders or [""]}

    def index(self) -> ImageIndex:
        return ImageIndex(self.images, self.settings.exclude, self.settings.folders)

    def require_images(self) -> None:
        for place in self.folders.values() if self.in_place else [self.local_source]:
            if place and not place.exists():
                raise TagsmithError(f"{place} leads nowhere; is its drive plugged in?")

    @property
    def manifest(self) -> Path:
        return self.data("manifest.parquet")

    def shared_copy(self, image: Path) -> str | S3Object:
        """Where other machines find one of the images."""
        if self.s3_source:
            return S3Object(self.s3_source + image.relative_to(self.images).as_posix())
        return os.path.realpath(image)

    def features(self, name: str) -> Path:
        return self.data("features", name)

    def scores(self, method: str) -> Path:
        return self.data("scores", f"{method}.parquet")

    def times(self, stage: str) -> Path:
        return self.data("times", f"{stage}.json")

    def metrics(self, method: str) -> Path:
        return self.report("metrics") / f"{method}.json"

    @property
    def is_demo(self) -> bool:
        return self.name == "demo" and not self.settings.source

    @property
    def corrections(self) -> Path:
        return self.root / "corrections" / self.name

    @property
    def answers(self) -> Path:
        return self.root / "answers" / self.name

    @property
    def ledger(self) -> Path:
        return self.root / "splits" / f"{self.name}.txt"

    @property
    def names(self) -> Path:
        return self.root / "names" / f"{self.name}.jsonl"

    @property
    def twins(self) -> Path:
        return self.root / "names" / f"{self.name}.twins.txt"

    @property
    def best(self) -> Path:
        return self.root / "models" / self.name / "best"

    def bundle(self, method: str) -> Path:
        return self.root / "models" / self.name / "methods" / method

    def data(self, *parts: str) -> Path:
        return self.root.joinpath("data", self.name, *parts)

    def report(self, kind: str, suffix: str = "") -> Path:
        return self.root / "reports" / kind / (self.name + suffix)
