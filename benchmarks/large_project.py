"""A project of any size, whose embeddings are Corel5k's, repeated with noise."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks.common import features_of, manifest_of
from tagsmith import Project
from tagsmith.cache.folder import cache_folder
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.encoders.text import embed_words
from tagsmith.photos.identity import Photo


@contextmanager
def scratch_cache() -> Iterator[Path]:
    """A scratch folder, and a cache in it that has only this machine's graphs."""
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(cache_folder("graphs"), Path(scratch, "cache/graphs"))
        with patch.dict("os.environ", TAGSMITH_CACHE=f"{scratch}/cache"):
            yield Path(scratch)


def large_project(home: Path, count: int, words: int, answers: int) -> Project:
    manifest, features = manifest_of("corel5k"), features_of("corel5k", "best")
    random, truth = np.random.default_rng(0), manifest.targets()
    (folder := home / "photos").mkdir()
    photos = [folder / f"{number}.jpg" for number in range(count)]
    for photo in photos:
        Image.fromarray(random.integers(0, 256, (16, 16), np.uint8)).save(photo)
    identities, source = [Photo(photo).identity for photo in photos], np.arange(count) % len(truth)
    for encoder, matrix in features.by_encoder():
        noise = matrix.std(axis=0) / 2
        vectors = (
            matrix[r] + noise * random.standard_normal(len(noise), np.float32) for r in source
        )
        EmbeddingCache(encoder.key).put(identities, vectors)

    columns = np.argsort(-truth.sum(axis=0))[:words]
    project = Project.create(
        home / "project", folder, words=[manifest.vocabulary[k] for k in columns]
    )
    for column in columns:
        true = truth[source, column] == 1
        each = answers // words // 2
        rows = [
            r for kind in (true, ~true) for r in random.choice(np.flatnonzero(kind), each, False)
        ]
        project.answer(manifest.vocabulary[column], {photos[row]: true[row] for row in rows})
    embed_words([manifest.vocabulary[k] for k in columns])
    project.manifest()  # checks each photo, once
    return project
