"""The options of one call, checked. Every message about a bad option is written here."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from .arguments import ITEM_OPTIONS
from .errors import MiningError

ROUTINGS = (
    "auto",
    "lookup_seq",
    "lookup_seq_array",
    "lookup_edge_oi",
    "lookup_edge_bin",
    "lookup_edge_lin",
    "lookup_edge_commute",
    "merge_sort_remove",
    "merge_bitvec_sort",
)
# These two are in the order of the kernels' numbers for them.
TARGETS = ("all", "closed", "maximal", "generators")
PRUNINGS = ("intersection", "simple", "none")
ALGORITHMS = {
    "itemsets": ("auto", "eclat", "apriori"),
    "rules": ("auto", "eclat", "apriori"),
    "sequences": ("auto", "prefixspan", "apriori"),
    "sequence_rules": ("auto", "prefixspan", "apriori"),
    "basket_sequences": ("auto", "prefixspan"),
}
GAPS = ("min_gap", "max_gap", "max_span")
LEAST_VALUES = {
    "min_count": 1,
    "top_k": 1,
    "min_size": 1,
    "max_size": 1,
    "max_patterns": 1,
    "max_skip": 0,
    "max_antecedent": 1,
    "max_consequent": 1,
    "k": 1,
}
LARGEST_VALUE = 1 << 61

# The largest self-join, in rows, that `pairs := 'auto'` leaves to SQL, and only for the trie:
# the depth-first miners meet every pair again on their way down.
CHEAP_JOIN = 500_000


@dataclass(frozen=True)
class Request:
    miner: str
    min_support: float | None = None
    min_count: int | None = None
    top_k: int | None = None
    target: str = "all"
    min_size: int = 1
    max_size: int | None = None
    max_patterns: int = 10_000_000
    algorithm: str = "auto"
    pairs: str = "auto"
    routing: str | None = None
    pruning: str | None = None
    caching: bool | None = None
    min_gap: Any = None
    max_gap: Any = None
    max_span: Any = None
    max_skip: int | None = None
    min_confidence: float = 0.0
    min_lift: float = 0.0
    max_antecedent: int | None = None
    max_consequent: int | None = None
    k: int = 5
    rank_by: str = "confidence"

    @property
    def has_threshold(self) -> bool:
        return self.min_support is not None or self.min_count is not None

    @property
    def is_miner(self) -> bool:
        """Whether it finds patterns, rather than counts or joins them."""
        return self.miner in ALGORITHMS

    @property
    def is_ordered(self) -> bool:
        return "sequence" in self.miner

    @property
    def makes_rules(self) -> bool:
        return "rules" in self.miner

    @property
    def limits_gaps(self) -> bool:
        return any(getattr(self, name) is not None for name in (*GAPS, "max_skip"))

    @property
    def tunes_trie(self) -> bool:
        return (self.routing, self.pruning, self.caching) != (None, None, None)

    @property
    def asks_for_trie(self) -> bool:
        return self.algorithm == "apriori" or self.tunes_trie

    @property
    def pair_join_limit(self) -> float:
        if self.pairs != "auto":
            return math.inf if self.pairs == "sql" else -1
        return CHEAP_JOIN if self.asks_for_trie and self.has_threshold else -1

    def thresholds(self, totals: np.ndarray) -> np.ndarray:
        """The least count whose own support meets `min_support`. A product can be off by one."""
        support, totals = self.min_support or 0.0, np.maximum(totals, 1)
        counts = np.ceil(support * totals).astype(np.int64) + 1
        for _ in range(2):
            counts -= (counts - 1) / totals >= support
        return np.maximum(counts, self.min_count or 1)


def parse_request(options: pa.StructScalar) -> Request:
    """Check the options as SQL gave them. NULL stands for the default. Items stay with SQL."""
    values = {name: value for name, value in options.items() if value.is_valid}
    given = {name: value.as_py() for name, value in values.items() if name not in ITEM_OPTIONS}
    for name in values.keys() & {"starts_with", "ends_with"}:
        if isinstance(values[name], pa.ListScalar) and len(values[name]) != 1:
            raise MiningError(f"{name} takes one item, not a list of {len(values[name])}")
    choices = _choices(given["miner"])
    for name, value in given.items():
        if name in LEAST_VALUES:
            given[name] = _whole_number(name, value)
        elif name in choices:
            given[name] = _choice(name, value, choices[name])
        elif name in ("min_support", "min_confidence", "min_lift"):
            given[name] = _measure(name, value)
        elif name in GAPS:
            _check_gap(name, value)
        elif name == "caching" and not isinstance(value, bool):
            raise MiningError(f"caching must be true or false, not {value!r}")
    request = Request(**given)
    _check_together(request)
    return request


def check_gap_units(request: Request, pos_type: str) -> None:
    """A gap is in the units of `pos`. Dates take a number of days too, as they do in SQL."""
    for name in GAPS:
        gap = getattr(request, name)
        if gap is None:
            continue
        if isinstance(gap, pa.MonthDayNano):
            if not pos_type.startswith(("DATE", "TIMESTAMP", '"NULL"')):
                raise MiningError(f"{name} must be a number, not an INTERVAL: pos is {pos_type}")
        elif pos_type.startswith("TIMESTAMP") or (pos_type == "DATE" and gap % 1):
            raise MiningError(
                f"{name} must be an INTERVAL, such as INTERVAL 10 MINUTE: pos is {pos_type}"
            )


def _choices(miner: str) -> dict[str, tuple[str, ...]]:
    return {
        "target": TARGETS if miner == "itemsets" else TARGETS[:-1],
        "algorithm": ALGORITHMS.get(miner, ()),
        "pairs": ("auto", "sql", "kernel"),
        "routing": ROUTINGS,
        "pruning": PRUNINGS,
        "rank_by": ("confidence", "lift"),
    }


def _choice(name: str, value: object, allowed: tuple[str, ...]) -> str:
    if not isinstance(value, str) or value.lower() not in allowed:
        raise MiningError(f"{name} must be one of {', '.join(map(repr, allowed))}, not {value!r}")
    return value.lower()


def _number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float | Decimal) or value != value:
        raise MiningError(f"{name} must be a number, not {value!r}")
    return float(value)


def _whole_number(name: str, value: Any) -> int:
    number, least = _number(name, value), LEAST_VALUES[name]
    if number < least or not number.is_integer():
        is_fraction = name == "min_count" and 0 < number < 1
        advice = ": for a fraction of the baskets, use min_support" if is_fraction else ""
        raise MiningError(f"{name} must be a whole number of {least} or more, not {value}{advice}")
    return min(int(value), LARGEST_VALUE)


def _measure(name: str, value: object) -> float:
    number = _number(name, value)
    if name == "min_support" and not 0 < number <= 1:
        advice = "for a number of baskets, use min_count" if number > 1 else "try min_count := 1"
        raise MiningError(f"min_support must be a fraction in (0, 1], not {value}: {advice}")
    if name == "min_confidence" and not 0 <= number <= 1:
        raise MiningError(f"min_confidence must be a fraction in [0, 1], not {value}")
    if number < 0:
        raise MiningError(f"{name} must be 0 or more, not {value}")
    return number


def _check_gap(name: str, gap: object) -> None:
    if isinstance(gap, str):
        raise MiningError(f"{name} must be a number or an INTERVAL, not the text {gap!r}")
    if min(gap) < 0 if isinstance(gap, pa.MonthDayNano) else _number(name, gap) < 0:
        raise MiningError(f"{name} must not be negative")


def _check_together(request: Request) -> None:
    if request.is_miner and not request.has_threshold:
        if request.top_k is None:
            raise MiningError("give min_support, min_count or top_k")
        if request.target == "maximal":
            raise MiningError("target := 'maximal' needs min_support or min_count, even with top_k")
    if request.max_size is not None and request.min_size > request.max_size:
        raise MiningError(f"min_size ({request.min_size}) is above max_size ({request.max_size})")
    if request.tunes_trie and request.algorithm not in ("auto", "apriori"):
        raise MiningError(
            f"routing, pruning and caching belong to 'apriori', not to {request.algorithm!r}"
        )
