"""An archivist's commands with the `fast` preset, each in a new process, with its peak memory. The
photos are distinct random crops of Corel5k's, with their 260 labels. **Embedding is left out**: the
cache starts with a vector for each photo, so add the time that `tagging` gives for a first run. One
run each, and the median of five for `search`."""

import csv
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks.common import Cost, Row, command_cost, features_of, manifest_of
from tagsmith.encoders.embedding import EmbeddingCache
from tagsmith.photos.identity import Photo

COUNTS = (5_000, 50_000)
STREAM = "import tagsmith; all(tagsmith.Tagger.load('models/images/best').stream('photos'))"


def measure() -> Iterator[Row]:
    small, large = map(_costs, COUNTS)
    for what in small:
        costs = zip(COUNTS, (small, large), strict=True)
        yield {"command": what} | {f"{count:,} photos": str(each[what]) for count, each in costs}


def _costs(count: int) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as scratch:
        return dict(_run_commands(Path(scratch), count))


def _run_commands(home: Path, count: int) -> Iterator[tuple[str, Cost]]:
    project, cache = home / "project", home / "cache"
    with patch.dict("os.environ", TAGSMITH_CACHE=str(cache)):
        _make_collection(home, count)

    def cost(folder: Path, *command: object) -> Cost:
        return command_cost(*command, folder=folder, TAGSMITH_CACHE=cache)

    labelled = ("--images", "photos", "--labels", "tags.csv")
    yield "`inspect`", cost(home, "tagsmith", "inspect", *labelled)
    yield "`init`", cost(home, "tagsmith", "init", project, *labelled, "--preset", "fast")
    yield "`dvc repro`", cost(project, "dvc", "repro")
    yield "`dvc repro` again", cost(project, "dvc", "repro")

    model = ("--model", "models/images/best")
    tag = ("tagsmith", "tag", "photos", *model, "--format", "csv")
    yield "`tag`", cost(project, *tag)
    yield "`tag` again", cost(project, *tag)
    yield "`Tagger.stream` again", cost(project, sys.executable, "-c", STREAM)
    searches = [cost(project, "tagsmith", "search", "photos", "sky", *model) for _ in range(5)]
    yield "`search`", sorted(searches)[2]
    yield "`tag --xmp`", cost(project, *tag, "--xmp")
    yield "`untag`", cost(project, "tagsmith", "untag", "photos")


def _make_collection(home: Path, count: int) -> None:
    manifest, features = manifest_of("corel5k"), features_of("corel5k", "fast")
    sources, random = manifest.paths(Path("data/corel5k/raw")), np.random.default_rng(0)
    cache, noise = EmbeddingCache(features.encoders[0].key), features.matrix.std(axis=0) / 2
    vectors = {}
    with (home / "tags.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["image", "tags"])
        for number in range(count):
            row = number % len(sources)
            path = home / "photos" / (name := f"{number // 1000}/{number}.jpg")
            path.parent.mkdir(parents=True, exist_ok=True)
            photo = Image.open(sources[row])
            left, top = random.integers(0, np.array(photo.size) // 2)
            photo.crop((left, top, left + photo.width // 2, top + photo.height // 2)).save(path)
            table.writerow([name, "; ".join(manifest.images["labels"][row])])
            vectors[Photo(path).identity] = random.normal(features.matrix[row], noise)
    cache.put(vectors, vectors.values())
