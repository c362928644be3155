"""The workers, seen as a pool that runs tasks in one scratch folder."""

import contextlib
import logging
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dask.config
import dask.system
import duckdb
from distributed import Client, Future, KilledWorker, wait

from ..errors import MiningError, one_line
from .scratch import Scratch

IDLE_WORKER_BYTES = 300 << 20  # Python, Dask, DuckDB and numba, with no data
LEAST_TASK_BYTES = 64 << 20
ASSUMED_WORKER_BYTES = 4 << 30  # for a worker that has no limit
BYTES_PER_ROW = 100  # of a task's input, while DuckDB sorts or groups it
POLL_SECONDS = 0.2

Arguments = Iterable[tuple[Any, ...]]


@dataclass(frozen=True)
class Pool:
    client: Client
    scratch: Scratch
    threads: int
    checkpoint: Callable[[], None] = lambda: None

    @property
    def rows_per_task(self) -> int:
        return self.scratch.memory_limit // BYTES_PER_ROW

    def finish(self, task: Callable[..., Any], arguments: Arguments) -> list[Any]:
        return list(self.run(task, arguments))

    def run(
        self, task: Callable[..., Any], arguments: Arguments, first_alone: bool = False
    ) -> Iterator[Any]:
        """The results of a task on each of `arguments`, which are drawn only as tasks finish."""
        waiting, at_once = iter(arguments), 1 if first_alone else 2 * self.threads
        running: set[Future] = set()
        try:
            while True:
                while len(running) < at_once and (given := next(waiting, None)):
                    running.add(self.client.submit(task, self.scratch, *given, pure=False))
                if not running:
                    return
                self.checkpoint()
                with contextlib.suppress(TimeoutError):
                    done, running = wait(running, POLL_SECONDS, "FIRST_COMPLETED")
                    at_once = 2 * self.threads
                    yield from map(_result, done)
        finally:
            self.client.cancel(list(running))


def _result(future: Future) -> Any:
    try:
        return future.result()
    except (KilledWorker, duckdb.OutOfMemoryException, MemoryError):
        raise MiningError(
            "a task does not fit in its worker: give each worker thread more memory, raise the "
            "threshold, or exclude the items that are in most baskets"
        ) from None
    except duckdb.Error as error:
        raise MiningError(one_line(error)) from None


@contextlib.contextmanager
def open_pool(client: Client) -> Iterator[Pool]:
    """A task may use a third of its thread's memory in DuckDB, and a third in the kernels."""
    client.wait_for_workers(1, timeout=60)
    workers = client.scheduler_info(n_workers=-1)["workers"].values()
    share = min(
        ((worker["memory_limit"] or ASSUMED_WORKER_BYTES) - IDLE_WORKER_BYTES) // worker["nthreads"]
        for worker in workers
    )
    folder = tempfile.mkdtemp(prefix="fpmsql-", dir=dask.config.get("temporary-directory", None))
    try:
        scratch = Scratch(Path(folder).absolute(), max(share // 3, LEAST_TASK_BYTES))
        yield Pool(client, scratch, sum(worker["nthreads"] for worker in workers))
    finally:
        with contextlib.suppress(OSError):  # under another name, no running task can add to it
            folder = str(Path(folder).rename(f"{folder}-done"))
        shutil.rmtree(folder, ignore_errors=True)


@contextlib.contextmanager
def cluster_at(address: str, workers: int | None, memory_limit: int) -> Iterator[Client]:
    """A client of a scheduler, or for 'local', of new workers that share `memory_limit`."""
    if address == "local":
        workers = workers or dask.system.CPU_COUNT
        client = Client(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=max(memory_limit // workers, IDLE_WORKER_BYTES + 4 * LEAST_TASK_BYTES),
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
        )
    else:
        try:
            client = Client(address, timeout=5)
        except (OSError, ValueError) as error:
            raise MiningError(f"there is no Dask scheduler at {address}: {error}") from None
    with client:
        yield client
