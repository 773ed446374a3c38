"""Streaming work over a Ray cluster, as `parallel` does over threads."""

import logging
import os
import socket
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from importlib import metadata
from importlib.util import find_spec
from typing import Any

from tagsmith.core.errors import TagsmithError
from tagsmith.core.parallel import batches
from tagsmith.core.progress import say
from tagsmith.encoders.version import VERSION

BATCH = 32
QUEUED_A_CORE = 4
"""Results come in order, so this lets the other cores go on past a slow batch."""
RETRIES = 5
"""For a batch whose worker dies. Without a limit, a file that kills workers would never end."""


def on_cluster[Item, Result](
    address: str, function: Callable[[list[Item]], list[Result]], items: Sequence[Item]
) -> Iterator[Result]:
    """`function` of each batch, a core to a batch, in order. Each worker is sent it only once."""
    if not items:
        return
    ray = _connect(address)
    if not ray.available_resources().get("CPU"):
        say("Waiting for a free core on the cluster")
    work = ray.remote(num_cpus=1, max_retries=RETRIES)(_work)
    sent = [ray.put(function)]  # in a list, or Ray would unpickle it for every batch
    pending: deque[Any] = deque()
    room = 1
    try:
        for number, batch in enumerate(batches(items, BATCH)):
            pending.append(work.remote(batch, _release(), sent))
            if number % room == 0:  # a cluster may grow, even from no cores
                room = QUEUED_A_CORE * int(ray.cluster_resources().get("CPU", 0) + 1)
            while len(pending) >= room:
                yield from _results(ray, pending.popleft())
        while pending:
            yield from _results(ray, pending.popleft())
    except ray.exceptions.RayError as error:
        reason = str(error).strip().splitlines()[-1]
        raise TagsmithError(f"the cluster failed, and what was done is kept: {reason}") from error
    finally:
        for task in pending if ray.is_initialized() else ():
            ray.cancel(task)


def _results(ray: Any, task: Any) -> Any:
    if isinstance(results := ray.get(task), TagsmithError):
        raise results
    return results


def _work(batch: list[Any], version: str, sent: list[Any]) -> object:
    try:
        if version != _release():
            raise TagsmithError("tagsmith is not the version that sent the work; install that one")
        return _received(*sent)(batch)
    except Exception as error:  # returned, since Ray would bury it in tracebacks
        reason = error if isinstance(error, TagsmithError) else repr(error)
        return TagsmithError(f"on the cluster's machine {socket.gethostname()}: {reason}")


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
        import ray

        if not ray.is_initialized():
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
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
