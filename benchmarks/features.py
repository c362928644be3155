"""What has no peer: restrictions, top-k, segments, recommendations and kinds of input.

Each is timed beside the plain call, or the plain SQL, that it should be measured against.
"""

import duckdb

from fpmsql.data.quest import quest

from .measure import best, connect, mine, print_header, print_row
from .workloads import Workload, load

ITEMSETS = Workload("quest-wide", "itemsets", "all", 60)
RULES = Workload("quest-sparse", "rules", "0.8", 3)
SEQUENCES = Workload("quest-alarms", "sequences", "all", 120)
SPARSE = Workload("quest-sparse", "itemsets", "all", 40)
MIDDLE_ITEM = "SELECT item FROM t GROUP BY item ORDER BY count(*) DESC, item LIMIT 1 OFFSET ?"
INPUTS = {
    "shuffled rows": "SELECT tid, item FROM t ORDER BY hash(tid, item)",
    "BIGINT ids and items": "SELECT tid * 1000003::BIGINT AS tid, item::BIGINT AS item FROM t",
    "text items": "SELECT tid, 'product ' || item AS item FROM t",
    "text ids and items": "SELECT 'order ' || tid AS tid, 'product ' || item AS item FROM t",
    "UUID ids and items": "SELECT md5(COLUMNS(*)::TEXT)::UUID FROM t",
    "a list column": "SELECT tid, list(item) AS item FROM t GROUP BY tid",
}


def report() -> None:
    print_header("Call", "Rows", "Seconds", "Against", "Rows", "Seconds", "Ratio", "In the kernel")
    for workload, option in [
        (ITEMSETS, "containing"),
        (RULES, "consequent_in"),
        (SEQUENCES, "containing"),
    ]:
        with connect(load(workload.data)) as con:
            _restrictions(con, workload, option)
            _top_k(con, workload)
    with connect(load(SPARSE.data)) as con:
        _segments(con)
        _inputs(con)
        _recommendations(con)
    with connect(quest(100, 10, items=50, patterns=30)) as con:
        for function in (
            "itemsets(t, tid, item",
            "rules(t, tid, item",
            "sequences(t, tid, item, pos",
        ):
            run = best(lambda f=function: mine(con, f"fpm.{f}, min_support := 0.1)"), repeats=20)
            print_row(
                f"{function.partition('(')[0]} of 1,000 rows", run.answer[0], run.seconds, *[""] * 5
            )


def _versus(
    con: duckdb.DuckDBPyConnection, name: str, call: str, other_name: str, other: str
) -> None:
    ours, theirs = (best(lambda c=c: mine(con, c, "count(*)"), repeats=4) for c in (call, other))
    rows = [f"{run.answer[0]:,}" for run in (ours, theirs)]
    print_row(
        name,
        rows[0],
        ours.seconds,
        other_name,
        rows[1],
        theirs.seconds,
        ours.seconds / theirs.seconds,
        ours.kernel_seconds / theirs.kernel_seconds if theirs.kernel_seconds else "",
    )


def _restrictions(con: duckdb.DuckDBPyConnection, workload: Workload, option: str) -> None:
    [(items,)] = con.execute("SELECT count(DISTINCT item) FROM t").fetchall()
    for which, place in [("the top", 0), ("a mid-frequency", items // 4)]:
        [(item,)] = con.execute(MIDDLE_ITEM, [place]).fetchall()
        name = f"{workload.function}, {option} {which} item"
        _versus(con, name, workload.call(f"{option} := [{item}]"), "all of them", workload.call())


def _top_k(con: duckdb.DuckDBPyConnection, workload: Workload) -> None:
    top = workload.call("top_k := 1000").replace(f"min_count := {workload.min_count}, ", "")
    [(least,)] = con.execute(f"SELECT min(count) FROM {top}").fetchall()
    given = workload.call().replace(f":= {workload.min_count},", f":= {least},")
    _versus(con, f"{workload.function}, top_k 1000", top, "its threshold", given)


def _segments(con: duckdb.DuckDBPyConnection) -> None:
    _versus(
        con,
        "itemsets in 1,000 segments",
        "fpm.itemsets_by(t, tid % 1000, tid, item, min_count := 4)",
        "no segments",
        "fpm.itemsets(t, tid, item, min_count := 25)",
    )


def _inputs(con: duckdb.DuckDBPyConnection) -> None:
    for name, query in INPUTS.items():
        con.execute(f"CREATE OR REPLACE TABLE other AS {query}")
        _versus(con, name, SPARSE.call(columns="other, tid, item"), "integers", SPARSE.call())


def _recommendations(con: duckdb.DuckDBPyConnection) -> None:
    """The plain join is run on a thousandth of the baskets. Its time grows with their number."""
    con.execute("CREATE TABLE r AS FROM fpm.rules(t, tid, item, top_k := 300000)")
    con.execute(
        "CREATE TABLE carts AS SELECT tid, list(item) AS cart FROM t WHERE tid < 20000 GROUP BY tid"
    )
    plain = (
        "(SELECT tid, consequent FROM r, carts WHERE tid < 20 AND list_has_all(cart, antecedent))"
    )
    name = "recommend, 300,000 rules, 20,000 baskets"
    _versus(con, name, "fpm.recommend(r, carts, tid, cart)", "list_has_all, 20 baskets", plain)
