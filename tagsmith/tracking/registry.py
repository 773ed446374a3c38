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
from tagsmith.core.hashing import file_hash
from tagsmith.core.manifest import Manifest
from tagsmith.tracking.comparison import Verdict, compare, describe
from tagsmith.tracking.serving import save_served_model

CHAMPION, CHALLENGER = "champion", "challenger"
BUNDLE_HASH, VERDICT, PREDECESSOR = "tagsmith.bundle", "tagsmith.verdict", "tagsmith.predecessor"
CARRIES_CODE = "tagsmith.carries_code"
SCORES = "validation_scores.parquet"


class Registry:
    def __init__(self, client: MlflowClient, dataset: str) -> None:
        self.client, self.name = client, f"tagsmith-{dataset}"

    def enter(
        self, bundle: Path, run: Run, scores: pd.DataFrame, photos: Manifest, held: str = ""
    ) -> str:
        """Register a bundle, let it challenge the champion once, and say how things stand.

        `held` is a reason why it may not replace the champion, however good it is.
        """
        version = self.version_of(bundle) or self._create(bundle, run)
        champion = self._holder(CHAMPION)
        if not (reason := version.tags.get(VERDICT)):
            self.keep_scores(version, scores)
            verdict = Verdict(True, "it is the first")
            if champion and champion.version != version.version:
                verdict = compare(scores, self._scores(champion), photos)
                if verdict.wins and held:
                    verdict = Verdict(False, f"{verdict.reason}, but {held}")
            if verdict.wins:
                self._replace(champion, version)
            else:
                self._give(CHALLENGER, version.version)
            self._tag(version, VERDICT, reason := verdict.reason)
            champion = self._holder(CHAMPION)
        if champion and champion.version == version.version:
            return f"Version {version.version} of {self.name} is the champion: {reason}."
        return (
            f"Version {version.version} of {self.name} is a challenger, and the champion is "
            f"unchanged. When it was registered: {reason}. "
            f"`tagsmith promote {version.version}` makes it the champion."
        )

    def numbered(self, number: str) -> ModelVersion:
        known = {str(version.version): version for version in self._versions()}
        if number not in known:
            raise TagsmithError(
                f"{self.name} has no version {number}; "
                f"its versions are {listing(known, 20) or 'none'}"
            )
        return known[number]

    def predecessor(self) -> ModelVersion:
        """The version that the champion replaced."""
        if not (champion := self._holder(CHAMPION)) or PREDECESSOR not in champion.tags:
            raise TagsmithError(f"{self.name} has had no earlier champion")
        return self.numbered(champion.tags[PREDECESSOR])

    def against_champion(self, version: ModelVersion, photos: Manifest | None) -> list[str]:
        if not (champion := self._holder(CHAMPION)) or champion.version == version.version:
            return []
        return [
            f"Version {version.version} against version {champion.version}, the champion so far:",
            *describe(self._scores(version), self._scores(champion), photos),
        ]

    def promote(self, version: ModelVersion) -> str:
        champion = self._holder(CHAMPION)
        if champion and champion.version == version.version:
            reason = version.tags.get(VERDICT)
            when = f" When it was registered: {reason}." if reason else ""
            return f"Version {version.version} of {self.name} is the champion already.{when}"
        self._replace(champion, version)
        undo = " `tagsmith promote --back` goes back." if champion else ""
        return f"Version {version.version} of {self.name} is the champion.{undo}"

    def go_back(self) -> str:
        """The predecessor keeps its own, so doing this again goes further back."""
        earlier, champion = self.predecessor(), self._holder(CHAMPION)
        assert champion
        self._give(CHAMPION, earlier.version)
        self._give(CHALLENGER, champion.version)
        return (
            f"Version {earlier.version} of {self.name} is the champion again. "
            f"`tagsmith promote {champion.version}` undoes this."
        )

    def withdraw(self, bundle: Path) -> None:
        """If this bundle is the champion, hand that back to the version that it replaced."""
        version, champion = self.version_of(bundle), self._holder(CHAMPION)
        is_champion = version and champion and version.version == champion.version
        if version and is_champion and PREDECESSOR in version.tags:
            self.go_back()

    def version_of(self, bundle: Path) -> ModelVersion | None:
        content = file_hash(bundle / RECORD)  # the record holds the hashes of the other files
        return next((v for v in self._versions() if v.tags.get(BUNDLE_HASH) == content), None)

    def keep_scores(self, version: ModelVersion, scores: pd.DataFrame) -> None:
        with TemporaryDirectory() as scratch:
            scores.to_parquet(file := Path(scratch, SCORES))
            self.client.log_artifact(str(version.run_id), str(file), _folder_of(version))

    def rewrap(self) -> Iterator[str]:
        """Put today's code into the versions that carry none, in place, and yield them."""
        for version in self._versions():
            if BUNDLE_HASH in version.tags and CARRIES_CODE not in version.tags:
                with self._downloaded(version, "artifacts") as stored:
                    [bundle] = stored.iterdir()
                    save_served_model(bundle, model := stored.with_name("rewrapped"))
                    shutil.rmtree(model / "artifacts")  # the stored bundle is never written again
                    self.client.log_artifacts(str(version.run_id), str(model), _folder_of(version))
                self._tag(version, CARRIES_CODE, "true")
                yield str(version.version)

    def _create(self, bundle: Path, run: Run) -> ModelVersion:
        content = file_hash(bundle / RECORD)
        folder = f"model-{content[:8]}"  # two bundles can share a run
        with TemporaryDirectory() as scratch:
            save_served_model(bundle, Path(scratch, folder))
            self.client.log_artifacts(run.info.run_id, f"{scratch}/{folder}", folder)
        if not self._exists():
            self.client.create_registered_model(self.name)
        tags = {BUNDLE_HASH: content, CARRIES_CODE: "true", "method": run.data.tags["method"]}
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

    def _replace(self, champion: ModelVersion | None, version: ModelVersion) -> None:
        if champion and champion.version != version.version:
            self._tag(version, PREDECESSOR, str(champion.version))
        self._give(CHAMPION, version.version)

    def _give(self, alias: str, version: str) -> None:
        challenger = self._holder(CHALLENGER)
        if alias == CHAMPION and challenger and str(challenger.version) == str(version):
            self.client.delete_registered_model_alias(self.name, CHALLENGER)
        self.client.set_registered_model_alias(self.name, alias, version)

    def _tag(self, version: ModelVersion, key: str, value: str) -> None:
        self.client.set_model_version_tag(self.name, version.version, key, value)


def _folder_of(version: ModelVersion) -> str:
    return str(version.source).rpartition("/")[2]
