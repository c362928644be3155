"""The workers, seen as a pool that runs tasks in one scratch folder."""

import contextlib
import ctypes
import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import dask.config
import duckdb
import pyarrow as pa
from distributed import Client, Future, KilledWorker, wait

from ..errors import MiningError, one_line
from ..temporary import temporary_folder
from .scratch import Scratch

IDLE_WORKER_BYTES = 280 << 20  # Python, Dask, DuckDB and numba, with no data
USABLE_SHARE = 0.9  # of a worker's limit; Dask restarts it at 0.95
HEADROOM = 1.5  # a task may take this much more than was planned
LEAST_TASK_BYTES = 24 << 20
ASSUMED_WORKER_BYTES = 4 << 30  # for a worker that has no limit
POLL_SECONDS = 0.2
STALL_SECONDS = 20
TOO_LARGE = (
    "a task does not fit in its worker: give each worker thread more memory, raise the "
    "threshold, or leave out the largest baskets"
)

Arguments = Iterable[tuple[Any, ...]]

log = logging.getLogger("fpmsql.cluster")


@dataclass(frozen=True)
class Pool:
    client: Client
    scratch: Scratch
    threads: int
    checkpoint: Callable[[], None] = lambda: None

    @property
    def task_bytes(self) -> int:
        """The memory that tasks are sized for."""
        return self.scratch.memory_limit

    def finish(self, task: Callable[..., Any], arguments: Arguments) -> list[Any]:
        return list(self.run(task, arguments))

    def run(
        self, task: Callable[..., Any], arguments: Arguments, first_alone: bool = False
    ) -> Iterator[Any]:
        """The results of a task on each of `arguments`, which are drawn only as tasks finish."""
        waiting, at_once = iter(arguments), 1 if first_alone else 2 * self.threads
        running: set[Future] = set()
        last_alive = time.monotonic()
        try:
            while True:
                while len(running) < at_once and (given := next(waiting, None)):
                    running.add(self.client.submit(_work, task, self.scratch, *given, pure=False))
                if not running:
                    return
                self.checkpoint()
                try:
                    done, running = wait(running, POLL_SECONDS, "FIRST_COMPLETED")
                except TimeoutError:
                    if not self._is_stalled():
                        last_alive = time.monotonic()
                    elif time.monotonic() > last_alive + STALL_SECONDS:
                        raise MiningError(TOO_LARGE) from None
                else:
                    at_once = 2 * self.threads
                    yield from map(_result, done)
                    last_alive = time.monotonic()
        finally:
            self.client.cancel(list(running))

    def _is_stalled(self) -> bool:
        """Dask pauses a worker that is short of memory, and would wait for it for ever."""
        workers = _workers(self.client)
        return bool(workers) and all(
            worker["status"] == "paused" and not worker["metrics"]["task_counts"].get("executing")
            for worker in workers
        )


def log_shuffle(kind: str, rows: Sequence[int], size: int) -> None:
    message = "Shuffled %d rows (%d bytes) into %d %s; the largest has %d rows"
    log.info(message, sum(rows), size, len(rows), kind, max(rows, default=0))


def _work(task: Callable[..., Any], *arguments: Any) -> Any:
    """Allocators keep what a task has freed, and Dask would hold that against the worker."""
    try:
        return task(*arguments)
    finally:
        pa.default_memory_pool().release_unused()
        if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
            libc.malloc_trim(0)


def _result(future: Future) -> Any:
    try:
        return future.result()
    except (KilledWorker, duckdb.OutOfMemoryException, MemoryError):
        raise MiningError(TOO_LARGE) from None
    except duckdb.Error as error:
        raise MiningError(one_line(error)) from None


def _workers(client: Client) -> list[dict[str, Any]]:
    return list(client.scheduler_info(n_workers=-1)["workers"].values())


def _thread_bytes(worker: dict[str, Any]) -> int:
    usable = USABLE_SHARE * (worker["memory_limit"] or ASSUMED_WORKER_BYTES)
    return int((usable - IDLE_WORKER_BYTES) / worker["nthreads"] / HEADROOM)


@contextlib.contextmanager
def open_pool(client: Client) -> Iterator[Pool]:
    client.wait_for_workers(1, timeout=60)
    workers = _workers(client)
    share = min(map(_thread_bytes, workers))
    if share < LEAST_TASK_BYTES:
        raise MiningError(
            "a worker has too little memory: give each 400 MB, and 50 MB for every further thread"
        )
    with temporary_folder(dask.config.get("temporary-directory", None)) as folder:
        yield Pool(client, Scratch(folder, share), sum(worker["nthreads"] for worker in workers))
