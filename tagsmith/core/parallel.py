"""Streaming work over threads. Pillow, NumPy and ONNX Runtime all release the interpreter lock."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import batched


def core_count() -> int:
    return os.process_cpu_count() or 1


def threaded[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], ahead: int = 64
) -> Iterator[Result]:
    """Like `map`, on every core, with at most `ahead` results waiting in memory."""
    pool = ThreadPoolExecutor(core_count())
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def batches[Item](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    return map(list, batched(items, size, strict=False))


def timely_batches[Item](
    items: Iterable[Item], size: int, seconds: float = 2
) -> Iterator[list[Item]]:
    """Full batches when items come fast, and a short wait when they don't."""
    batch, deadline = [], time.monotonic() + seconds
    for item in items:
        batch.append(item)
        if len(batch) == size or time.monotonic() > deadline:
            yield batch
            batch, deadline = [], time.monotonic() + seconds
    if batch:
        yield batch
