"""Each miner and target through SQL, Python and the command line, on small and large inputs."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

import fpmsql
from fpmsql.arguments import SIGNATURES
from fpmsql.calls import Call
from fpmsql.data.quest import quest

from .commands import run_command
from .measure import best, connect, mine, print_header, print_row, timed
from .workloads import as_lists

# By function: its form in Python, and on the command line.
MINERS: dict[str, tuple[Callable[..., duckdb.DuckDBPyRelation], str]] = {
    "itemsets": (fpmsql.itemsets, "itemsets"),
    "rules": (fpmsql.rules, "rules"),
    "sequences": (fpmsql.sequences, "sequences"),
    "basket_sequences": (partial(fpmsql.sequences, steps=True), "sequences --steps"),
    "sequence_rules": (partial(fpmsql.rules, pos="pos"), "rules --pos pos"),
}
TARGETS = [{"target": target} for target in ("all", "closed", "maximal")]
CASES = [
    *(("itemsets", options) for options in (*TARGETS, {"target": "generators"})),
    ("rules", {"min_confidence": 0.5}),
    *((miner, options) for miner in ("sequences", "basket_sequences") for options in TARGETS),
    ("sequence_rules", {"min_confidence": 0.5}),
]


def report() -> None:
    for baskets, min_support in [(12, 0.2), (400_000, 0.0005)]:
        table = quest(baskets, 9, items=baskets // 200 + 12, skew=0.5, ordered=True, seed=21)
        title = f"Seconds on {len(table):,} rows"
        print_header(title, "Rows", "SQL", "Python, a frame", "Python, lists", "Command line")
        with tempfile.TemporaryDirectory() as folder, connect(table) as con:
            pq.write_table(table, Path(folder, "t.parquet"))
            for miner, options in CASES:
                name = f"{miner} {options.get('target', '')}"
                given = options | {"min_support": min_support}
                print_row(name, *_each_way(con, table, Path(folder), miner, given))


def _each_way(
    con: duckdb.DuckDBPyConnection, table: pa.Table, folder: Path, miner: str, given: dict[str, Any]
) -> list[object]:
    in_python, command = MINERS[miner]
    call = Call(miner, ["t"], {role: [role] for role in SIGNATURES[miner].columns}, given)
    runs = [best(partial(mine, con, f"({call.sql()})", "count(*)"))]
    for data in (table.to_pandas(), as_lists(table)):
        mining = partial(in_python, data, **given)
        runs.append(best(partial(timed, mining, lambda found: (len(found),))))
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in given.items())
    found = folder / "found.parquet"
    seconds = run_command(f"{command} {folder / 't.parquet'} {flags} --output {found}", 2)
    rows = pq.read_metadata(found).num_rows
    if any(run.answer != (rows,) for run in runs):
        raise SystemExit(f"{miner} {given}: the interfaces give different rows")
    return [f"{rows:,}", *(run.seconds for run in runs), seconds]
