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

from benchmarks import regimes
from benchmarks.archive import Archive
from benchmarks.common import Cost, Row, command_cost, timed
from benchmarks.large_project import large_project, scratch_cache
from tagsmith import Project
from tagsmith.core.files import read_json, write_json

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
    with scratch_cache() as home:
        project = large_project(home, PHOTOS, WORDS, ANSWERS)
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
