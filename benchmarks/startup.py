"""Whole commands in new processes, with Corel5k's `fast` model. Times are the median of five runs.
The large folders hold copies of 100 photos, so each file is hashed, scored and written out, but
only 100 are embedded."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.common import Row, command_cost, made_by_results, manifest_of


def measure() -> Iterator[Row]:
    model = ("--model", made_by_results("models/corel5k/methods/fusion-fast"))
    photos = manifest_of("corel5k").paths(Path("data/corel5k/raw"))[:100]
    with tempfile.TemporaryDirectory() as scratch:

        def cost(*arguments: object, cache: object = "") -> tuple[float, float]:
            command = (Path(sys.executable).with_name("tagsmith"), *arguments)
            return command_cost(*command, TAGSMITH_CACHE=Path(scratch, f"cache{cache}"))

        yield Row("`tagsmith --help`", f"{median(cost('--help')[0] for _ in range(5)):.2f} s")
        seconds = median(cost("tag", photos[0], *model, cache=run)[0] for run in range(5))
        yield Row("`tagsmith tag`, one new photo", f"{seconds:.2f} s")
        for count in (5_000, 50_000):
            folder = Path(scratch, str(count))
            for number in range(count):
                copy = folder / str(number // 1000) / f"{number}.jpg"
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(photos[number % len(photos)], copy)
            megabytes = cost("tag", folder, *model, "--format", "csv", cache=count)[1]
            yield Row(f"`tagsmith tag`, {count:,} files, peak memory", f"{megabytes:.0f} MB")
            seconds = median(
                cost("search", folder, "sky", *model, cache=count)[0] for _ in range(5)
            )
            yield Row(f"`tagsmith search`, {count:,} tagged files", f"{seconds:.2f} s")
