"""Whole commands in new processes, with Corel5k's models and an empty cache, and their peak memory.
The first three are the median of five runs. The weights are already downloaded."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import Cost, Row, command_cost, compared, made_by_results, manifest_of


def measure() -> Iterator[Row]:
    fast, best = (made_by_results(f"models/corel5k/methods/fusion-{p}") for p in ("fast", "best"))
    manifest = manifest_of("corel5k")
    photo = manifest.paths(Path("data/corel5k/raw"))[0]
    yield compared("`tagsmith --help`", str(sorted(_cold("--help") for _ in range(5))[2]))
    for preset, model in (("fast", fast), ("best", best)):
        cost = sorted(_cold("tag", photo, "--model", model) for _ in range(5))[2]
        yield compared(f"`tag`, one photo, `{preset}`", str(cost))
    with tempfile.TemporaryDirectory() as scratch:
        for preset, model in (("fast", fast), ("best", best)):
            cost = _cold("export", "--model", model, "-o", Path(scratch, f"{preset}.onnx"))
            yield compared(f"`export`, `{preset}`", str(cost))
        for count in (20, 200):
            cost = _cold("zero-shot", "-o", Path(scratch, str(count)), *manifest.vocabulary[:count])
            yield compared(f"`zero-shot`, {count} words", str(cost))


def _cold(*arguments: object) -> Cost:
    with tempfile.TemporaryDirectory() as cache:
        return command_cost("tagsmith", *arguments, TAGSMITH_CACHE=cache)
