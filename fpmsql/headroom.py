"""How much more memory the process can take before Linux refuses it, or kills it.

`memory_limit` alone is no guard: by default it is most of the machine, DuckDB may use as much
again, and it knows nothing of a `ulimit`. Other systems grow their swap space instead of killing.
"""

import ctypes
import functools
import math
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

if sys.platform == "linux":
    import resource

Page = TypeVar("Page")

SHARE = 0.6  # the rest is for the result, and for what numpy makes on the way
LEAST_BYTES = 64 << 20  # memory that was freed still counts as taken, though it can be used again
RESERVE_BYTES = 256 << 20  # under a ulimit: for the process to go on, and to compile kernels
M_ARENA_MAX = -8  # glibc's number for this setting


def within_headroom(limit: int) -> int:
    """`limit`, or less if the process has no room for that many more bytes."""
    if sys.platform != "linux":
        return limit
    machine, resident = _sizes("/proc/meminfo"), _sizes("/proc/self/status")["VmRSS"]
    room = min(
        _room_under_ulimit(),
        machine["MemAvailable"] + machine["SwapFree"],
        *(cap - resident for cap in _container_caps()),
    )
    return min(limit, max(int(SHARE * room), LEAST_BYTES))


def watched(pages: Iterator[Page]) -> Iterator[Page]:
    """Raise MemoryError before whoever stores these pages has filled the process to its ulimit."""
    least_room = min(RESERVE_BYTES, _room_under_ulimit() - LEAST_BYTES)
    for page in pages:
        if _room_under_ulimit() < least_room:
            raise MemoryError
        yield page


def curb_reservations() -> None:
    """A ulimit also counts what allocators set aside and never touch.

    That is 64 MB a thread in glibc, and in Arrow 1 GB, unless its first request finds less room.
    """
    for kind, (soft, hard), used in _ulimits():
        if hasattr(libc := ctypes.CDLL(None), "mallopt"):
            libc.mallopt(M_ARENA_MAX, 2)
        resource.setrlimit(kind, (min(soft, used + RESERVE_BYTES), hard))
        try:
            pa.allocate_buffer(1)
        finally:
            resource.setrlimit(kind, (soft, hard))


def _ulimits() -> Iterator[tuple[int, tuple[int, int], int]]:
    """Each cap on the process's memory: its kind, its soft and hard values, and what is used."""
    if sys.platform == "linux":
        for kind, name in [(resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")]:
            if (caps := resource.getrlimit(kind))[0] != resource.RLIM_INFINITY:
                yield kind, caps, _sizes("/proc/self/status")[name]


def _room_under_ulimit() -> float:
    return min((soft - used for _, (soft, _), used in _ulimits()), default=math.inf)


def _sizes(path: str) -> dict[str, int]:
    found = re.findall(r"(\w+):\s+(\d+) kB", Path(path).read_text(errors="replace"))
    return {name: 1024 * int(size) for name, size in found}


@functools.cache
def _container_caps() -> list[int]:
    """Those of the process's control group and of the groups above it, in either version."""
    memberships = Path("/proc/self/cgroup").read_text()
    files = [
        Path(
            "/sys/fs/cgroup", version, folder, "memory.limit_in_bytes" if version else "memory.max"
        )
        for version, group in re.findall(r"(?m)^\d+:(memory|):/(.*)$", memberships)
        for folder in (group, *Path(group).parents)
    ]
    caps = [file.read_text().strip() for file in files if file.exists()]
    return [int(cap) for cap in caps if cap.isdecimal()]
