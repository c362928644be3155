"""Notes on a call's input: the rows that it leaves out, and why it finds nothing."""

from dataclasses import replace
from typing import Any

from ..arguments import ITEM_OPTIONS, GapOptions
from ..calls import Call
from .database import Database
from .messages import counted, flag, note

THRESHOLDS = {"min_support", "min_count"}
# These change what is counted. The other options only choose among the patterns.
COUNTING_OPTIONS = {"excluding", *GapOptions.__optional_keys__}
FILTERS = {"target", "min_size", "max_size", "min_confidence", "min_lift", *ITEM_OPTIONS}
PATTERNS_BEHIND = {"rules": "itemsets", "sequence_rules": "sequences"}


def count_skipped_rows(database: Database, call: Call) -> int:
    missing = " OR ".join(f"{call.expression(role)} IS NULL" for role in _placing_roles(call))
    return _value(database, call, f"count(*) FILTER ({missing})")


def note_skipped_rows(call: Call, skipped: int) -> None:
    if skipped:
        names = " or ".join(call.columns[role][0] for role in _placing_roles(call))
        note(f"Left out {counted(skipped, 'row')} with no {names}.")


def _placing_roles(call: Call) -> list[str]:
    return [role for role in ("tid", "pos") if role in call.columns]


def explain_nothing(database: Database, call: Call) -> str:
    if not _value(database, call, "count(*)"):
        return "No rows meet --where." if call.where else "The input has no rows."
    if call.function == "recommend":
        return "No recommendations: no rule adds an item to any of these baskets."
    return f"No patterns. {_unknown_item(database, call) or _best_support(database, call)}"


def _value(database: Database, call: Call, aggregate: str) -> Any:
    return database.con.execute(f"SELECT {aggregate} FROM ({call.source()})").fetchall()[0][0]


def _unknown_item(database: Database, call: Call) -> str | None:
    items = f"SELECT unnest([{call.expression('item')}], recursive := true) FROM ({call.source()})"
    matching = f"FROM ({items}) t(item) WHERE item = try(cast_to_type($1, item)) LIMIT 1"
    for option in sorted((ITEM_OPTIONS - {"excluding"}) & call.options.keys()):
        named = call.options[option]
        for item in named if isinstance(named, list | tuple) else [named]:
            if not database.con.execute(matching, [item]).fetchall():
                return f"{flag(option)} names {item!r}, which is not an item of this data."
    return None


def _best_support(database: Database, call: Call) -> str:
    """Mine for the one best item or pair, which is quick whatever the data."""
    given: dict[str, Any] = dict(call.options)
    size = 2 if call.function in PATTERNS_BEHIND or (given.get("min_size") or 1) > 1 else 1
    options = {name: given[name] for name in COUNTING_OPTIONS & given.keys()}
    probe = replace(
        call,
        function=PATTERNS_BEHIND.get(call.function, call.function),
        options=options | {"top_k": 1, "min_size": size, "max_size": size},
    )
    best = probe.run(database.con, database.catalog).project("support, count").fetchall()
    what = "item" if size == 1 else "pair of items"
    if not best:
        return f"No {what} occurs in this data."
    is_frequent = any(
        support >= (given.get("min_support") or 0) and count >= (given.get("min_count") or 0)
        for support, count in best
    )
    blamed = (THRESHOLDS | FILTERS - {"excluding"} if is_frequent else THRESHOLDS) & given.keys()
    support, count = max(best)
    advice = f": loosen {' or '.join(map(flag, sorted(blamed)))}" if blamed else ""
    return f"The best support of any {what} is {support:.4g} (count {count:,}){advice}."
