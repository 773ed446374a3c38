"""Streaming work over a Ray cluster, as `parallel` does over threads."""

import logging
import os
import pickle
import socket
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib import metadata
from importlib.util import find_spec
from typing import Any, TypeVar

from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import batches
from tagsmith.core.progress import say
from tagsmith.encoders.version import VERSION

Item = TypeVar("Item")
Result = TypeVar("Result")

BATCH = 32
ROUND = 100_000
"""Items handed to Ray at a time, which bounds this process's memory."""
RETRIES = 5
"""For a batch whose worker dies. Without a limit, a file that kills workers would never end."""


def on_cluster(
    address: str, function: Callable[[list[Item]], list[Result]], items: Sequence[Item]
) -> Iterator[Result]:
    """`function` of each batch, a core to a batch, in order. Each worker is sent it only once."""
    if not items:
        return
    ray = _connect(address)
    if not ray.available_resources().get("CPU"):
        say("Waiting for a free core on the cluster")
    job = [_release(), ray.put(function)]
    try:
        for part in batches(items, ROUND):
            rows = [{"batch": pickle.dumps(batch)} for batch in batches(part, BATCH)]
            dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
            dataset.context.execution_options.preserve_order = True
            dataset.context.enable_progress_bars = False
            with warnings.catch_warnings(action="ignore"):  # max_retries goes in Ray 2.64
                done = dataset.map(_work, fn_args=job, num_cpus=1, max_retries=RETRIES)
            for block in done.iter_batches(batch_size=None, batch_format="pyarrow"):
                for pickled in block["results"].to_pylist():
                    if isinstance(results := pickle.loads(pickled), TagsmithError):
                        raise results
                    yield from results
    except (ray.exceptions.RayError, ray.data.exceptions.ExecutionTimeoutError) as error:
        reason = str(error).strip().splitlines()[-1]
        raise TagsmithError(f"the cluster failed, and what was done is kept: {reason}") from error


def _work(row: dict[str, bytes], version: str, function: Any) -> dict[str, bytes]:
    results: object
    try:
        if version != _release():
            raise TagsmithError("tagsmith is not the version that sent the work; install that one")
        results = _received(function)(pickle.loads(row["batch"]))
    except Exception as error:  # returned, since Ray would bury it in tracebacks
        reason = error if isinstance(error, TagsmithError) else repr(error)
        results = TagsmithError(f"on the cluster's machine {socket.gethostname()}: {reason}")
    return {"results": pickle.dumps(results)}


@lru_cache(maxsize=1)
def _release() -> str:
    return f"{metadata.version('tagsmith')} {VERSION}"


@lru_cache(maxsize=1)
def _received(reference: Any) -> Any:
    import ray

    return ray.get(reference)


def _connect(address: str) -> Any:
    # Under `uv run`, Ray would upload the working folder, photos and all.
    os.environ["RAY_ENABLE_UV_RUN_RUNTIME_ENV"] = "0"
    if not find_spec("ray"):
        raise TagsmithError('a cluster needs the `ray` extra: pip install ".[ray]"')
    try:
        _knock(address)
        import ray.data

        if not ray.is_initialized():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    except (OSError, RuntimeError) as error:
        reason = " ".join(str(error).split())
        raise TagsmithError(
            f"can't join a Ray cluster at {address} ({reason}). It must be running, with this "
            "machine in it: `ray start --address HOST:PORT --num-cpus 0` adds one"
        ) from error
    return ray


def _knock(address: str) -> None:
    """Ray would try a wrong address for minutes, and start a cluster of its own for `local`."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16) or "/" in host:
        raise TagsmithError(
            f"the cluster is {address!r}, but must be `auto` or its head's HOST:PORT; "
            "`ray start --head --disable-usage-stats` starts one"
        )
    socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
