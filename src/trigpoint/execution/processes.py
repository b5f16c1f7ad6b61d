"""Running shards in other processes, on this machine or on a Dask cluster. Python's own work does not share threads."""

import logging
import os
import secrets
import signal
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from logging.handlers import QueueHandler
from multiprocessing.reduction import DupFd
from queue import SimpleQueue
from typing import Any

lazy from loky import BrokenProcessPool, ProcessPoolExecutor, wrap_non_picklable_objects

from trigpoint.corpus.errors import TrigpointError
from trigpoint.execution.garbage import collect_garbage_seldom
from trigpoint.execution.shards import collected

type Build[Shard, Result] = Callable[[], Callable[[Shard], Result]]

CAN_SHARE_FILES = os.name == "posix"

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
# At its own limit, loky takes a worker's caches for a leak and restarts it.
_MOST_GROWTH = {"LOKY_MAX_MEMORY_LEAK_SIZE": "2e9"}
_CONNECTING = 10  # seconds


@dataclass(frozen=True)
class _Job:
    build: Build[Any, Any] = field(compare=False)
    name: str = field(default_factory=secrets.token_hex)

    def run(self, shard: Any) -> Any:
        return _function_of(self)(shard)


@dataclass(frozen=True)
class Descriptor:
    """An open file's. As part of a `Build`, it is open in this machine's workers too, if `CAN_SHARE_FILES`."""

    number: int

    def __reduce__(self) -> tuple[Any, ...]:
        return _inherited, (DupFd(self.number),)


def _inherited(duplicate: Any) -> Descriptor:
    return Descriptor(duplicate.detach())


# In a worker of this machine:
_served: list[_Job] = []
_warnings: SimpleQueue[logging.LogRecord] = SimpleQueue()


def in_processes[Shard, Result](
    build: Build[Shard, Result], shards: Iterable[Shard], workers: int, scheduler: str | None
) -> Iterator[Result]:
    """Like `map`, with the function that each worker builds for itself, once."""
    if scheduler:
        return _on_cluster(build, shards, scheduler)
    return map(build(), shards) if workers == 1 else _on_this_machine(build, shards, workers)


def _on_this_machine[Shard, Result](
    build: Build[Shard, Result], shards: Iterable[Shard], workers: int
) -> Iterator[Result]:
    # A worker starts only once the last has read its job. Sent in one piece, that is before its imports, not after.
    job, settings = wrap_non_picklable_objects(_Job(build), keep_wrapper=False), _ONE_THREAD | _MOST_GROWTH
    # Unlike the standard library's pool, loky's does not run the user's script again in each worker.
    pool = ProcessPoolExecutor(workers, initializer=_serve, initargs=(job, os.getpid()), env=settings)
    try:
        for result, records in collected((pool.submit(_work_here, shard) for shard in shards), workers):
            for record in records:
                logging.getLogger(record.name).log(record.levelno, record.getMessage())
            yield result
    except BrokenProcessPool as error:
        cause = "a worker was killed, perhaps for memory; run again to resume, with fewer --workers"
        raise TrigpointError(cause) from error
    finally:
        pool.shutdown(kill_workers=True)


def _serve(job: _Job, parent: int) -> None:
    def end_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    threading.Thread(target=end_with_parent, daemon=True).start()
    collect_garbage_seldom()
    logging.getLogger("trigpoint").addHandler(QueueHandler(_warnings))
    _served.append(job)


def _work_here(shard: Any) -> tuple[Any, list[logging.LogRecord]]:
    return _served[0].run(shard), [_warnings.get() for _ in range(_warnings.qsize())]


@lru_cache(maxsize=1)
def _function_of(job: _Job) -> Callable[[Any], Any]:
    return job.build()


def _on_cluster[Shard, Result](build: Build[Shard, Result], shards: Iterable[Shard], address: str) -> Iterator[Result]:
    try:
        from distributed import Client, KilledWorker
        from distributed.client import FutureCancelledError
    except ImportError as error:
        raise TrigpointError("--scheduler needs Dask: pip install 'trigpoint[cluster]'") from error
    try:
        with Client(address, timeout=_CONNECTING, set_as_default=False) as client, warnings.catch_warnings():
            # Data goes inside tasks, which are run again when a worker dies; scattered data would be lost with it.
            warnings.filterwarnings("ignore", "Sending large graph")
            job = client.submit(partial(_Job, build), pure=False)
            running = (client.submit(partial(_Job.run, shard=shard), job, pure=False) for shard in shards)
            yield from collected(running, max(sum(client.nthreads().values()), 1))
    except (OSError, ValueError, KilledWorker, FutureCancelledError) as error:
        if isinstance(error, TrigpointError):
            raise
        cause = str(error).partition("\n")[0]
        raise TrigpointError(f"the cluster at {address} failed ({cause}); run again to resume") from error
