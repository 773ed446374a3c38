"""Whole commands in new processes, with Corel5k's models and an empty cache, and their peak memory.
The first three are the median of five runs. The weights are already downloaded. The first
`zero-shot` builds SigLIP's graph, which the later ones find in the cache. Their words are new."""

import tempfile
from collections.abc import Iterator
from itertools import islice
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
        unused = iter(manifest.vocabulary)
        for what, count in {
            "the first time, 20 words": 20,
            "20 words": 20,
            "200 words": 200,
        }.items():
            command = "tagsmith", "zero-shot", "-o", Path(scratch, what), *islice(unused, count)
            cost = command_cost(*command, TAGSMITH_CACHE=Path(scratch, "cache"))
            yield compared(f"`zero-shot`, {what}", str(cost))


def _cold(*arguments: object) -> Cost:
    with tempfile.TemporaryDirectory() as cache:
        return command_cost("tagsmith", *arguments, TAGSMITH_CACHE=cache)
