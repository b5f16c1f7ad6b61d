"""Work on a corpus piece by piece, in threads. Pieces never depend on the number of workers, so neither do results."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager

import numpy as np
from threadpoolctl import threadpool_limits

from trigpoint.corpus.arrays import Ints
from trigpoint.corpus.errors import TrigpointError


def worker_count(workers: int | None) -> int:
    if workers is None:
        return os.process_cpu_count() or 1
    if workers < 1:
        raise TrigpointError(f"the number of workers must be at least 1, not {workers}")
    return workers


def cut(rows: Ints, costs: Ints, budget: int) -> list[Ints]:
    """Split `rows` into runs whose costs add up to about `budget`."""
    runs = (np.cumsum(costs) - costs) // budget
    return np.split(rows, np.flatnonzero(np.diff(runs)) + 1) if len(rows) else []


def one_blas_thread() -> AbstractContextManager[object]:
    """Trigpoint's matrix products are too small for more, and BLAS's idle threads spin on the workers' cores."""
    limited: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limited


def in_order[Shard, Result](work: Callable[[Shard], Result], shards: Iterable[Shard], workers: int) -> Iterator[Result]:
    """Like `map`, in threads, with only a few shards in memory at a time."""
    with one_blas_thread(), ThreadPoolExecutor(workers) as pool:
        yield from map(work, shards) if workers == 1 else collected((pool.submit(work, s) for s in shards), workers)


def collected[Result](started: Iterable[Future[Result]], workers: int) -> Iterator[Result]:
    """The results in order. Work is started only a little ahead of them."""
    running: deque[Future[Result]] = deque()
    for future in started:
        running.append(future)
        if len(running) > 2 * workers:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()
