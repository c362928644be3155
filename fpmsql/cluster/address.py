"""A client for the command line: of a scheduler that runs, or of new workers on this machine."""

import atexit
import contextlib
import logging
import os
from collections.abc import Iterator

import dask.config
import dask.system
from distributed import Client, Worker

from ..errors import MiningError
from ..temporary import temporary_folder

LEAST_WORKER_BYTES = 500_000_000


@contextlib.contextmanager
def cluster_at(address: str, workers: int | None, memory_limit: int) -> Iterator[Client]:
    """For the address 'local', the new workers share `memory_limit`."""
    with _local(workers, memory_limit) if address == "local" else _remote(address) as client:
        yield client


def dask_setup(worker: Worker) -> None:
    """Each local worker calls this. If it ended in mid-task, DuckDB would report leaks at exit."""
    atexit.register(os._exit, 0)


def _remote(address: str) -> Client:
    try:
        return Client(address, timeout=5)
    except (OSError, ValueError) as error:
        raise MiningError(f"there is no Dask scheduler at {address}: {error}") from None


@contextlib.contextmanager
def _local(workers: int | None, memory_limit: int) -> Iterator[Client]:
    workers = workers or min(dask.system.CPU_COUNT, max(memory_limit // LEAST_WORKER_BYTES, 1))
    with (
        temporary_folder(dask.config.get("temporary-directory", None)) as folder,
        dask.config.set({"temporary-directory": str(folder)}),  # Dask leaves folders of its own
        Client(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=max(memory_limit // workers, LEAST_WORKER_BYTES),
            host="127.0.0.1",
            dashboard_address=None,
            # With no dashboard, the scheduler would still serve HTTP on port 8787 of every address.
            scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
            preload=[__name__],
            silence_logs=logging.CRITICAL,
        ) as client,
    ):
        yield client
