"""What has no peer: restrictions, top-k, segments and recommendations.

Each is timed beside the plain call, or the plain SQL, that it should be measured against.
"""

import duckdb

from .measure import best, connect, mine, print_header, print_row
from .workloads import Workload, load

ITEMSETS = Workload("quest-wide", "itemsets", "all", 60)
RULES = Workload("quest-sparse", "rules", "0.8", 3)
SEQUENCES = Workload("quest-alarms", "sequences", "all", 120)
SPARSE = Workload("quest-sparse", "itemsets", "all", 40)
MIDDLE_ITEM = "SELECT item FROM t GROUP BY item ORDER BY count(*) DESC, item LIMIT 1 OFFSET ?"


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
        _recommendations(con)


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
