"""Corel5k's `fast` model under `mlflow models serve`, sent VOC's photos over loopback: the median
of five requests, and the server's memory after them."""

import base64
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import requests

from benchmarks.common import Row, compared, made_by_results, timed, voc_photos
from benchmarks.processes import background, free_port, listening, wait_until


def measure() -> Iterator[Row]:
    from tagsmith.tracking.serving import save_served_model

    with tempfile.TemporaryDirectory() as scratch:
        model, port = Path(scratch, "model"), free_port()
        save_served_model(made_by_results("models/corel5k/methods/fusion-fast"), model)
        serve = ("mlflow", "models", "serve", "-m", model, "--env-manager", "local", "-p", port)
        with background(Path(scratch), *serve) as server:
            wait_until(lambda: listening(port), server)
            for count in (1, 10, 100):
                images = [base64.b64encode(p.read_bytes()).decode() for p in voc_photos(count)]
                seconds = median(timed(partial(_ask, port, images))[0] for _ in range(5))
                memory = max(child.memory_info().rss for child in server.children(recursive=True))
                yield compared(f"a request of {count}", f"{seconds:.2f} s, {memory >> 20} MB")


def _ask(port: int, images: list[str]) -> None:
    request = {"dataframe_records": [{"image": image} for image in images]}
    requests.post(f"http://127.0.0.1:{port}/invocations", json=request).raise_for_status()
