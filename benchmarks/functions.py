"""The functions that have no peer, beside plain SQL for the same rows.

Plain SQL can list patterns only of a fixed size, so here the miners list pairs.
"""

from functools import partial
from pathlib import Path

from .measure import best, connect, mine, print_header, print_row
from .workloads import load

EVENTS = "t, tid, item, pos, min_count := 300"
PAIRS = "min_size := 2, max_size := 2"
INPUTS = {
    "patterns": "fpm.itemsets(t, tid, item, min_size := 2, top_k := 300)",
    "paths": f"fpm.sequences({EVENTS}, {PAIRS}, top_k := 300)",
    "rules": "fpm.rules(t, tid, item, top_k := 100000)",
}
COUNTS, ROWS = "count(*), sum(count)", "count(*)"
# Each call, its counterpart in plain.sql, and what must be equal in the two.
CALLS = [
    ("profile(t, tid, item)", "plain_profile", 'baskets, items, "rows"'),
    ("item_counts(t, tid, item, min_count := 300)", "plain_item_counts", COUNTS),
    ("tidmap(t, tid, item, min_count := 300)", "plain_tidmap", "count(*), sum(len(tids))"),
    ("pair_counts(t, tid, item, min_count := 300)", "plain_pair_counts", COUNTS),
    (f"sequence_pair_counts({EVENTS})", "ordered_pairs(1000, 300)", COUNTS),
    (f"itemsets_by(t, tid % 10, tid, item, min_count := 300, {PAIRS})", "plain_pairs_by", COUNTS),
    (f"sequences({EVENTS}, {PAIRS}, max_gap := 3)", "ordered_pairs(3, 300)", COUNTS),
    (
        f"basket_sequences(t, tid, item, pos // 2, min_count := 300, {PAIRS})",
        "plain_step_pairs",
        COUNTS,
    ),
    (f"sequence_rules({EVENTS}, {PAIRS})", "plain_sequence_rules", COUNTS),
    ("matches(patterns, items, t, tid, item)", "plain_matches", "count(*), sum(tid)"),
    ("recount(patterns, items, t, tid, item)", "plain_recount", COUNTS),
    ("sequence_matches(paths, items, t, tid, item, pos)", "plain_sequence_matches", ROWS),
    ("non_redundant(rules)", "plain_non_redundant", COUNTS),
    ("measures(rules)", "rules", COUNTS),  # SQL has no p-values, so this is a mere copy
]


def report() -> None:
    print_header("Function", "Seconds", "Plain SQL", "Ratio")
    with connect(load("quest-clicks")) as con:
        for name, call in INPUTS.items():
            con.execute(f"CREATE TABLE {name} AS FROM {call}")
        con.execute((Path(__file__).parent / "plain.sql").read_text())
        for call, plain, summary in CALLS:
            ours, theirs = (
                best(partial(mine, con, source, summary), enough_seconds=1)
                for source in (f"fpm.{call}", plain)
            )
            if ours.answer != theirs.answer:
                raise SystemExit(f"{call}: got {ours.answer}, but plain SQL has {theirs.answer}")
            name = call.partition("(")[0]
            print_row(name, ours.seconds, theirs.seconds, theirs.seconds / ours.seconds)
