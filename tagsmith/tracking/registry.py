"""A data set's registered model: its versions, and which of them is the champion."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from mlflow import MlflowClient
from mlflow.entities import Run
from mlflow.entities.model_registry import ModelVersion

from tagsmith.core.bundle import RECORD
from tagsmith.core.errors import TagsmithError, listing
from tagsmith.core.hashing import digest, file_hash
from tagsmith.core.manifest import Manifest
from tagsmith.tracking.comparison import Verdict, compare
from tagsmith.tracking.requirement import requirement
from tagsmith.tracking.serving import SCRIPT, save_served_model

CHAMPION, CHALLENGER = "champion", "challenger"
BUNDLE_HASH, VERDICT, WRAPPER = "tagsmith.bundle", "tagsmith.verdict", "tagsmith.wrapper"
PREDECESSOR = "tagsmith.predecessor"
SCORES = "validation_scores.parquet"


class Registry:
    def __init__(self, client: MlflowClient, dataset: str) -> None:
        self.client, self.name = client, f"tagsmith-{dataset}"

    def enter(self, bundle: Path, run: Run, scores: pd.DataFrame, photos: Manifest) -> str:
        """Register a bundle, let it challenge the champion once, and say how things stand."""
        version = self.version_of(bundle) or self._create(bundle, run)
        champion = self._holder(CHAMPION)
        if not (reason := version.tags.get(VERDICT)):
            self.keep_scores(version, scores)
            verdict = Verdict(True, "it is the first")
            if champion and champion.version != version.version:
                verdict = compare(scores, self._scores(champion), photos)
                self._tag(version, PREDECESSOR, str(champion.version))
            self._give(CHAMPION if verdict.wins else CHALLENGER, version.version)
            self._tag(version, VERDICT, reason := verdict.reason)
            champion = self._holder(CHAMPION)
        if champion and champion.version == version.version:
            return f"Version {version.version} of {self.name} is the champion."
        return (
            f"Version {version.version} of {self.name} is a challenger, and the champion is "
            f"unchanged. When it was registered: {reason}. "
            f"`tagsmith promote {version.version}` makes it the champion."
        )

    def promote(self, version: str | None) -> str:
        """By default, the challenger."""
        challenger, known = self._holder(CHALLENGER), [str(v.version) for v in self._versions()]
        version = version or (str(challenger.version) if challenger else "")
        if version not in known:
            raise TagsmithError(
                f"{self.name} has no {f'version {version}' if version else CHALLENGER}; "
                f"its versions are {listing(known, 20) or 'none'}"
            )
        before = self._holder(CHAMPION)
        self._give(CHAMPION, version)
        undo = f" `tagsmith promote {before.version}` goes back." if before else ""
        return f"Version {version} of {self.name} is the champion.{undo}"

    def withdraw(self, bundle: Path) -> None:
        """If this bundle is the champion, hand that back to the version that it challenged."""
        version, champion = self.version_of(bundle), self._holder(CHAMPION)
        if (
            version
            and champion
            and version.version == champion.version
            and PREDECESSOR in version.tags
        ):
            self._give(CHAMPION, version.tags[PREDECESSOR])
            self._give(CHALLENGER, version.version)

    def version_of(self, bundle: Path) -> ModelVersion | None:
        content = file_hash(bundle / RECORD)  # the record holds the hashes of the other files
        return next((v for v in self._versions() if v.tags.get(BUNDLE_HASH) == content), None)

    def keep_scores(self, version: ModelVersion, scores: pd.DataFrame) -> None:
        with TemporaryDirectory() as scratch:
            scores.to_parquet(file := Path(scratch, SCORES))
            self.client.log_artifact(str(version.run_id), str(file), _folder_of(version))

    def rewrap(self) -> Iterator[str]:
        """Give each version today's serving script, in place. Yield those that changed."""
        for version in self._versions():
            if BUNDLE_HASH in version.tags and version.tags.get(WRAPPER) != _wrapper():
                with self._downloaded(version, "artifacts") as stored:
                    [bundle] = stored.iterdir()
                    save_served_model(bundle, model := stored.with_name("rewrapped"))
                    shutil.rmtree(model / "artifacts")  # the stored bundle is never written again
                    self.client.log_artifacts(str(version.run_id), str(model), _folder_of(version))
                self._tag(version, WRAPPER, _wrapper())
                yield str(version.version)

    def _create(self, bundle: Path, run: Run) -> ModelVersion:
        content = file_hash(bundle / RECORD)
        folder = f"model-{content[:8]}"  # two bundles can share a run
        with TemporaryDirectory() as scratch:
            save_served_model(bundle, Path(scratch, folder))
            self.client.log_artifacts(run.info.run_id, f"{scratch}/{folder}", folder)
        if not self._exists():
            self.client.create_registered_model(self.name)
        tags = {BUNDLE_HASH: content, WRAPPER: _wrapper(), "method": run.data.tags["method"]}
        source = f"{run.info.artifact_uri}/{folder}"
        return self.client.create_model_version(self.name, source, run.info.run_id, tags)

    def _scores(self, version: ModelVersion) -> pd.DataFrame | None:
        kept = self.client.list_artifacts(str(version.run_id), _folder_of(version))
        if not any(file.path.endswith(SCORES) for file in kept):
            return None
        with self._downloaded(version, SCORES) as file:
            return pd.read_parquet(file)

    @contextmanager
    def _downloaded(self, version: ModelVersion, name: str) -> Iterator[Path]:
        with TemporaryDirectory() as scratch:
            path = f"{_folder_of(version)}/{name}"
            yield Path(self.client.download_artifacts(str(version.run_id), path, scratch))

    def _versions(self) -> list[ModelVersion]:
        return list(self.client.search_model_versions(f"name = '{self.name}'"))

    def _exists(self) -> bool:
        return bool(self.client.search_registered_models(f"name = '{self.name}'"))

    def _holder(self, alias: str) -> ModelVersion | None:
        if self._exists() and alias in self.client.get_registered_model(self.name).aliases:
            return self.client.get_model_version_by_alias(self.name, alias)
        return None

    def _give(self, alias: str, version: str) -> None:
        challenger = self._holder(CHALLENGER)
        if alias == CHAMPION and challenger and str(challenger.version) == str(version):
            self.client.delete_registered_model_alias(self.name, CHALLENGER)
        self.client.set_registered_model_alias(self.name, alias, version)

    def _tag(self, version: ModelVersion, key: str, value: str) -> None:
        self.client.set_model_version_tag(self.name, version.version, key, value)


def _folder_of(version: ModelVersion) -> str:
    return str(version.source).rpartition("/")[2]


def _wrapper() -> str:
    return digest(file_hash(SCRIPT), requirement())
