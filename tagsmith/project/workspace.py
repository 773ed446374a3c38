"""Where each data set's files are. dvc.yaml declares the same paths."""

import os
from dataclasses import dataclass
from pathlib import Path

from tagsmith.datasets.settings import DatasetSettings, is_url
from tagsmith.photos.s3 import S3Object, is_s3
from tagsmith.project.params import Params

TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
FINGERPRINTS = Path("fingerprints.yaml")


def real_checkout() -> Path:
    """Under `dvc exp run --temp` or `--queue`, stages run in a copy that is soon deleted."""
    return Path(os.environ.get("DVC_ROOT", ".")).resolve()


@dataclass(frozen=True)
class Workspace:
    name: str
    params: Params

    @property
    def settings(self) -> DatasetSettings:
        return self.params.datasets[self.name]

    @property
    def local_source(self) -> Path | None:
        source = self.settings.source
        local = source and not is_url(source) and not is_s3(source)
        return Path(source).expanduser() if source and local else None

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
    def corrections(self) -> list[Path]:
        """A file for each round, so that a later one can't replace an earlier one."""
        files = Path("corrections", self.name).glob("[!.~]*")
        return sorted(path for path in files if path.suffix.lower() in TABLES)

    @property
    def manifest(self) -> Path:
        return self.data("manifest.parquet")

    @property
    def best(self) -> Path:
        return Path("models", self.name, "best")

    def shared_copy(self, image: Path) -> str | S3Object:
        """Where other machines find one of the images."""
        if self.s3_source:
            return S3Object(self.s3_source + image.relative_to(self.images).as_posix())
        return os.path.realpath(image)

    def data(self, *parts: str) -> Path:
        return Path("data", self.name, *parts)

    def features(self, name: str) -> Path:
        return self.data("features", name)

    def scores(self, method: str) -> Path:
        return self.data("scores", f"{method}.parquet")

    def times(self, stage: str) -> Path:
        return self.data("times", f"{stage}.json")

    def bundle(self, method: str) -> Path:
        return Path("models", self.name, "methods", method)

    def report(self, kind: str, suffix: str = "") -> Path:
        return Path("reports", kind, self.name + suffix)

    def metrics(self, method: str) -> Path:
        return self.report("metrics") / f"{method}.json"
