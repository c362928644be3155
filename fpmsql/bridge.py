"""The Arrow UDFs that the SQL macros call. Each takes columns, as a lateral call has many rows."""

import functools
import time
import weakref
from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from . import jobs, parking
from .arrays import field, from_numpy, list_array, struct_array, text_array, to_numpy
from .errors import MiningError
from .request import Request, parse_request

TURN_SECONDS = 0.05


def check(options: pa.ChunkedArray) -> pa.Array:
    """What is wrong with each call's options, if anything, and those that SQL acts on."""
    errors, requests = [], []
    for given in options:
        try:
            requests.append(parse_request(given))
            errors.append("")
        except MiningError as error:
            requests.append(Request("refused"))
            errors.append(str(error))
    return struct_array(
        error=text_array(errors),
        min_support=np.array([request.min_support or 0 for request in requests], np.float64),
        min_count=np.array([request.min_count or 1 for request in requests], np.int64),
        pair_join_limit=np.array([request.pair_join_limit for request in requests], np.float64),
    )


def park(callers: pa.ChunkedArray, baskets: pa.ChunkedArray) -> pa.Array:
    return from_numpy(parking.park(callers[0].as_py(), baskets.chunk(0)))


def park_events(
    callers: pa.ChunkedArray, baskets: pa.ChunkedArray, times: pa.ChunkedArray
) -> pa.Array:
    return from_numpy(parking.park(callers[0].as_py(), baskets.chunk(0), times.chunk(0)))


def start(callers: pa.ChunkedArray, calls: pa.ChunkedArray) -> pa.Array:
    ids = []
    for caller, call in zip(callers.to_pylist(), calls, strict=True):
        lists = parking.collect(field(call["lists"], "parked", np.int64))
        produce = functools.partial(_produce, caller, call, lists)
        ids.append(jobs.add(jobs.Job(produce, caller, works_ahead=call["threads"].as_py() > 1)))
    return from_numpy(np.array(ids, np.int64))


def _produce(
    caller: str, call: pa.StructScalar, lists: list[parking.Lists], checkpoint: jobs.Checkpoint
) -> Iterator[pa.StructArray]:
    from .mining.dispatch import run  # numba takes most of a second to import

    return run(caller, call, lists, checkpoint)


def advance(ids: pa.ChunkedArray) -> pa.Array:
    deadline = time.monotonic() + TURN_SECONDS
    return text_array([jobs.get(job_id).advance(deadline) for job_id in ids.to_pylist()])


def lease(ids: pa.ChunkedArray) -> pa.Array:
    """Zeros, in a buffer whose release tells these jobs that their query is gone."""
    zeros = np.zeros(len(ids), np.int64)
    for job_id in ids.to_pylist():
        weakref.finalize(zeros, jobs.release, job_id)
    return from_numpy(zeros)


def take(ids: pa.ChunkedArray, states: pa.ChunkedArray) -> pa.Array:
    """The page of each turn, as a list of rows."""
    pages, starts = [], [0]
    for job_id, state in zip(ids.to_pylist(), states.to_pylist(), strict=True):
        page = jobs.get(job_id).take() if state == jobs.RUNNING else None
        if page is not None:
            pages.append(page)
        starts.append(starts[-1] + (0 if page is None else len(page)))
        if state not in (jobs.NEW, jobs.RUNNING):
            jobs.close(job_id)
    if not pages:
        return pa.nulls(len(ids))
    return list_array(np.array(starts), pages[0] if len(pages) == 1 else pa.concat_arrays(pages))


def fisher(
    both: pa.ChunkedArray, left: pa.ChunkedArray, right: pa.ChunkedArray, totals: pa.ChunkedArray
) -> pa.Array:
    from .udfs import fisher as kernel

    p_values = np.empty(len(both))
    a, x, y, n = (to_numpy(column.chunk(0), np.int64) for column in (both, left, right, totals))
    kernel.fisher(a, x, y, n, p_values)
    return from_numpy(p_values)


# Each UDF and the type that it returns. DuckDB does not keep a UDF's function alive; this does.
# In pages, segments and codes count from 1, as SQL's lists do.
FUNCTIONS: dict[str, tuple[Callable[..., pa.Array], str]] = {
    "__fpm_check": (
        check,
        "STRUCT(error VARCHAR, min_support DOUBLE, min_count BIGINT, pair_join_limit DOUBLE)",
    ),
    "__fpm_park": (park, "BIGINT"),
    "__fpm_park_events": (park_events, "BIGINT"),
    "__fpm_start": (start, "BIGINT"),
    "__fpm_advance": (advance, "VARCHAR"),
    "__fpm_lease": (lease, "BIGINT"),
    "__fpm_fisher": (fisher, "DOUBLE"),
    "__fpm_patterns": (take, "STRUCT(segment INTEGER, items INTEGER[], count BIGINT)[]"),
    "__fpm_steps": (
        take,
        "STRUCT(segment INTEGER, steps INTEGER[][], size INTEGER, count BIGINT)[]",
    ),
    "__fpm_rules": (
        take,
        "STRUCT(segment INTEGER, antecedent INTEGER[], consequent INTEGER[], count BIGINT,"
        " antecedent_count BIGINT, consequent_count BIGINT)[]",
    ),
    "__fpm_counts": (take, "STRUCT(pattern INTEGER, count BIGINT)[]"),
    "__fpm_matches": (take, "STRUCT(pattern INTEGER, basket INTEGER)[]"),
    "__fpm_positions": (take, "STRUCT(pattern INTEGER, basket INTEGER, times INTEGER[])[]"),
    "__fpm_offers": (take, "STRUCT(pattern INTEGER, basket INTEGER, rank INTEGER)[]"),
}
