"""Runs a miner's workers on threads, one bounded slice at a time."""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from .udfs.memory import Memory

Result = TypeVar("Result")
_FINISHED: Any = object()


@dataclass
class Runtime:
    """What a miner may use. `checkpoint` waits while nobody wants rows, and raises to cancel."""

    threads: int
    memory: Memory
    checkpoint: Callable[[], None] = field(default=lambda: None)

    def alone(self, worker: Iterator[Result]) -> Iterator[Result]:
        """The steps of one worker, on the calling thread."""
        for result in worker:
            yield result
            self.checkpoint()

    def for_each(self, count: int, work: Callable[[int], None]) -> None:
        """Call `work` with each number below `count`."""
        numbers = iter(range(count))
        runtime = replace(self, threads=min(self.threads, max(count, 1)))
        for _ in runtime.parallel(lambda: map(work, numbers)):
            pass

    def share(
        self, rows: int, size: int, new_worker: Callable[[Iterator[range]], Iterator[Result]]
    ) -> Iterator[Result]:
        """Like `parallel`, for workers that take chunks of `rows` from one iterator."""
        chunks = iter([range(start, min(start + size, rows)) for start in range(0, rows, size)])
        return self.parallel(lambda: new_worker(chunks))

    def parallel(self, new_worker: Callable[[], Iterator[Result]]) -> Iterator[Result]:
        """The steps of a worker per thread, as they finish. Workers run a step ahead at most."""
        if self.threads == 1:
            yield from self.alone(new_worker())
            return
        with ThreadPoolExecutor(self.threads, "fpmsql") as pool:
            workers = [new_worker() for _ in range(self.threads)]
            running = {pool.submit(next, worker, _FINISHED): worker for worker in workers}
            while running:
                for step in wait(running, return_when=FIRST_COMPLETED).done:
                    worker, result = running.pop(step), step.result()
                    if result is not _FINISHED:
                        self.checkpoint()
                        running[pool.submit(next, worker, _FINISHED)] = worker
                        yield result
