"""`tagsmith tag` of new files on a Ray cluster that shares this machine's cores, against one
process. One run each, as a whole command. The second row shows how fast one command can feed a
cluster: its model does next to nothing, and its images are 8 pixels a side."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from PIL import Image

from benchmarks.common import Row, command_cost, compared, made_by_results, voc_photos
from benchmarks.processes import LOCAL_RAY, local_cluster
from tagsmith.core.parallel import core_count


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, local_cluster(core_count()) as (address, _):
        Image.new("RGB", (8, 8)).save(tiny := Path(scratch, "tiny.jpg"))
        jobs = {
            "`fast`": (made_by_results("models/voc2007/methods/fusion-fast"), voc_photos(1024)),
            "a trivial model": (Path("tests/stored/format-1"), [tiny] * 50_000),
        }
        for what, (model, photos) in jobs.items():
            (folder := Path(scratch, str(len(photos)))).mkdir()
            for number, photo in enumerate(photos):
                # Bytes after a JPEG's end make each file new to the cache.
                (folder / f"{number}.jpg").write_bytes(photo.read_bytes() + b"%d" % number)
            tag = ("tagsmith", "tag", folder, "--model", model)
            on_ray = len(photos) / _seconds_from_an_empty_cache(*tag, "--cluster", address)
            alone = len(photos) / _seconds_from_an_empty_cache(*tag)
            yield compared(
                f"{what}, {len(photos):,} images",
                f"{on_ray:,.1f} images/s",
                f"{alone:,.1f} images/s",
                f"{on_ray / alone:.2f}x",
            )


def _seconds_from_an_empty_cache(*command: object) -> float:
    with tempfile.TemporaryDirectory() as cache, patch.dict("os.environ", LOCAL_RAY):
        return command_cost(*command, TAGSMITH_CACHE=cache).seconds
