"""A job is one running call. It works on its own thread, and only while SQL keeps asking."""

import atexit
import itertools
import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator

import pyarrow as pa

from . import ctrl_c
from .errors import MiningError

Checkpoint = Callable[[], None]
Producer = Callable[[Checkpoint], Iterator[pa.StructArray]]

NEW, RUNNING, DONE = "new", "running", "done"  # any other state is the message of an error
PAGES_AHEAD = 3
SECONDS_AHEAD = 0.2  # how long work goes on after SQL last asked
SECONDS_PAUSED = 2  # a reader that has not asked for this long has paused


class _Cancelled(BaseException):
    pass


class Job:
    def __init__(self, produce: Producer, caller: str, works_ahead: bool) -> None:
        self.caller = caller
        self.rows_found = 0
        self.turns = 0
        self._works_ahead = works_ahead
        self._made: deque[pa.StructArray] = deque()
        self._promised: deque[pa.StructArray | None] = deque()  # one per turn, not yet taken
        self._state = RUNNING
        self._wanted_until = 0.0
        self._is_cancelled = False
        self._presses, self._last_turn = ctrl_c.presses(), time.monotonic()
        self._changed = threading.Condition()
        self._thread = threading.Thread(
            target=self._run, args=[produce], name="fpmsql", daemon=True
        )

    def advance(self, deadline: float) -> str:
        """Wait until `deadline` for a page, and set it aside for `take`."""
        if self._was_interrupted():
            time.sleep(SECONDS_AHEAD)  # so that DuckDB sees the signal first, and reports that
            return "interrupted by Ctrl-C"
        with self._changed:
            self.turns += 1
            if self._thread.ident is None and time.monotonic() < deadline:
                self._thread.start()
            self._wanted_until = deadline + SECONDS_AHEAD
            self._changed.notify_all()
            self._changed.wait_for(
                lambda: self._made or self._state != RUNNING, deadline - time.monotonic()
            )
            if not self._works_ahead:
                self._wanted_until = 0.0
            if self._state != RUNNING and not (self._state == DONE and self._made):
                return self._state
            self._promised.append(self._made.popleft() if self._made else None)
            self._changed.notify_all()
            return RUNNING

    def take(self) -> pa.StructArray | None:
        return self._promised.popleft()

    def cancel(self) -> None:
        with self._changed:
            self._is_cancelled = True
            self._changed.notify_all()

    def _was_interrupted(self) -> bool:
        """A Ctrl-C while the job's reader had paused was meant for something else."""
        before, was_active = self._presses, time.monotonic() < self._last_turn + SECONDS_PAUSED
        self._presses, self._last_turn = ctrl_c.presses(), time.monotonic()
        return was_active and self._presses > before

    def _checkpoint(self) -> None:
        room = PAGES_AHEAD if self._works_ahead else 1
        with self._changed:
            self._changed.wait_for(
                lambda: (
                    self._is_cancelled
                    or (len(self._made) < room and time.monotonic() < self._wanted_until)
                )
            )
            if self._is_cancelled:
                raise _Cancelled

    def _run(self, produce: Producer) -> None:
        state = DONE
        try:
            for page in produce(self._checkpoint):
                with self._changed:
                    self.rows_found += len(page)
                    self._made.append(page)
                    self._changed.notify_all()
                self._checkpoint()
        except _Cancelled:
            state = "the query was cancelled"
        except MiningError as error:
            state = str(error)
        except Exception as error:  # it must reach the query, which would otherwise wait for ever
            logging.getLogger("fpmsql").debug("A job failed", exc_info=True)
            state = f"fpmsql failed unexpectedly: {error!r}"
        with self._changed:
            self._state = state
            self._changed.notify_all()


_jobs: dict[int, Job] = {}
_ids = itertools.count(1)


def connection_of(caller: str) -> str:
    """A caller reads 'database/connection/query'."""
    return caller.rpartition("/")[0]


def is_over(earlier: str, current: str) -> bool:
    """A connection runs one query at a time."""
    return earlier != current and connection_of(earlier) == connection_of(current)


def add(job: Job) -> int:
    for other_id, other in _jobs.copy().items():
        if is_over(other.caller, job.caller):
            close(other_id)
    job_id = next(_ids)
    _jobs[job_id] = job
    ctrl_c.watch()
    return job_id


def get(job_id: int) -> Job:
    return _jobs[job_id]


def close(job_id: int) -> None:
    if job := _jobs.pop(job_id, None):
        job.cancel()
        if not _jobs:
            ctrl_c.unwatch()


def release(job_id: int) -> None:
    """DuckDB has dropped a job's lease. Before the first turn that does not show it is over."""
    if (job := _jobs.get(job_id)) and job.turns:
        close(job_id)


def rows_found() -> int:
    """How many rows the running calls have found so far."""
    return sum(job.rows_found for job in _jobs.copy().values())


@atexit.register
def _stop_all() -> None:
    for job_id in _jobs.copy():
        close(job_id)
    for thread in threading.enumerate():
        if thread.name == "fpmsql":
            thread.join()
