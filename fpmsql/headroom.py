"""How much more memory the process can take before Linux refuses it, or kills it.

`memory_limit` alone is no guard: by default it is most of the machine, DuckDB may use as much
again, and it knows nothing of a `ulimit`. Other systems grow their swap space instead of killing.
"""

import functools
import re
import sys
from pathlib import Path

SHARE = 0.6  # the rest is for the result, and for what numpy makes on the way
LEAST_BYTES = 64 << 20  # memory that was freed still counts as taken, though it can be used again


def within_headroom(limit: int) -> int:
    """`limit`, or less if the process has no room for that many more bytes."""
    if sys.platform != "linux":
        return limit
    import resource

    process, machine = _sizes("/proc/self/status"), _sizes("/proc/meminfo")
    caps = [
        (resource.getrlimit(resource.RLIMIT_AS)[0], process["VmSize"]),
        (resource.getrlimit(resource.RLIMIT_DATA)[0], process["VmData"]),
        (machine["MemAvailable"] + machine["SwapFree"], 0),
        *((cap, process["VmRSS"]) for cap in _container_caps()),
    ]
    room = min(cap - used for cap, used in caps if cap != resource.RLIM_INFINITY)
    return min(limit, max(int(SHARE * room), LEAST_BYTES))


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
