"""`Project` with `best`, and the embeddings cached. Each is timed in a new process, with its peak
memory, without Python's start and the imports; the median of three, but one run at the larger size.
The first question sets the project up in memory, and a round is then 24 answers saved and the next
24 questions (the median of five). The larger project's vectors are Corel5k's, repeated with noise,
with its 200 commonest words; its photos are tiny, and have no labels but the answers."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks import regimes
from benchmarks.archive import Archive
from benchmarks.common import Cost, Row, command_cost, features_of, manifest_of, timed
from tagsmith import Project
from tagsmith.core.files import read_json, write_json
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.photos.identity import Photo

PHOTOS, WORDS, ANSWERS = 100_000, 200, 20_000


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        archive = Archive.of("voc2007", Path(scratch), seed=0)
        for labels, Y in {
            "ticks": archive.truth,
            "keywords": regimes.as_keywords(archive.truth),
            "no labels": None,
        }.items():
            (project := archive.project(Y)).train()
            yield _row(f"VOC 2007's 2,501 photos, {labels}", project, "dog", runs=3)
    with tempfile.TemporaryDirectory() as scratch, patch.dict("os.environ", TAGSMITH_CACHE=scratch):
        project = large_project(Path(scratch))
        yield _row(f"{PHOTOS:,} photos, {WORDS} words, {ANSWERS:,} answers", project, "sky", runs=1)


def _row(what: str, project: Project, word: str, runs: int) -> Row:
    def cost(job: str) -> tuple[Cost, list[float]]:
        times = project.folder / "times.json"
        whole = command_cost(sys.executable, "-m", __name__, project.folder, job, word, times)
        first, *rounds = read_json(times)
        return Cost(first, whole.megabytes), rounds

    train, asking = (sorted(cost(job) for _ in range(runs))[runs // 2] for job in ("train", "ask"))
    return {
        "project": what,
        "`Project.open(d).train()`": str(train[0]),
        "first question": str(asking[0]),
        "a round": f"{1000 * median(asking[1]):.0f} ms",
    }


def large_project(home: Path) -> Project:
    manifest, features = manifest_of("corel5k"), features_of("corel5k", "best")
    random, truth = np.random.default_rng(0), manifest.targets()
    (folder := home / "photos").mkdir()
    photos = [folder / f"{number}.jpg" for number in range(PHOTOS)]
    for photo in photos:
        Image.fromarray(random.integers(0, 256, (16, 16), np.uint8)).save(photo)
    identities, source = [Photo(photo).identity for photo in photos], np.arange(PHOTOS) % len(truth)
    for encoder, matrix in features.by_encoder():
        noise = matrix.std(axis=0) / 2
        vectors = (
            matrix[r] + noise * random.standard_normal(len(noise), np.float32) for r in source
        )
        EmbeddingCache(encoder.key).put(identities, vectors)

    columns = np.argsort(-truth.sum(axis=0))[:WORDS]
    project = Project.create(
        home / "project", folder, words=[manifest.vocabulary[k] for k in columns]
    )
    for column in columns:
        true = truth[source, column] == 1
        each = ANSWERS // WORDS // 2
        rows = [
            r for kind in (true, ~true) for r in random.choice(np.flatnonzero(kind), each, False)
        ]
        project.answer(manifest.vocabulary[column], {photos[row]: true[row] for row in rows})
    project.questions(manifest.vocabulary[columns[0]])  # builds the graphs, and embeds the names
    return project


def _time(folder: str, job: str, word: str) -> list[float]:
    if job == "train":
        return [timed(lambda: Project.open(folder).train())[0]]
    first, project = timed(lambda: Project.open(folder))
    times = [first + timed(lambda: project.questions(word))[0]]

    def one_round(asked: list[Path]) -> list[Path]:
        project.answer(word, {photo: number % 2 == 0 for number, photo in enumerate(asked)})
        return project.questions(word)

    asked = project.questions(word)
    for _ in range(5):
        seconds, asked = timed(partial(one_round, asked))
        times.append(seconds)
    return times


if __name__ == "__main__":
    write_json(Path(sys.argv[4]), _time(*sys.argv[1:4]))
