"""What 'auto' costs beside the best choice that a user could make."""

from functools import partial
from itertools import product

from .measure import best, connect, mine, print_header, print_row
from .workloads import Workload, load

WORKLOADS = [
    Workload("quest-small", "itemsets", "all", 8),
    Workload("quest-sparse", "itemsets", "all", 300),
    Workload("quest-dense", "itemsets", "closed", 7000),
    Workload("quest-skewed", "rules", "0.6", 400),
    Workload("quest-small", "sequences", "all", 8),
    Workload("quest-clicks", "sequences", "all", 400),
    Workload("quest-alarms", "sequences", "closed", 700),
    Workload("quest-funnel", "sequences", "all", 4000),
]


def report() -> None:
    print_header(
        "Workload", "'auto' s", "Best choice", "Ratio", "On the trie, pairs 'auto' to best"
    )
    for workload in WORKLOADS:
        depth_first = "prefixspan" if workload.function == "sequences" else "eclat"
        choices = [*product((depth_first, "apriori"), ("kernel", "sql")), ("apriori", "auto")]
        options = {choice: "algorithm := '{}', pairs := '{}'".format(*choice) for choice in choices}
        with connect(load(workload.data)) as con:
            auto = best(partial(mine, con, workload.call()), repeats=5)
            runs = {
                choice: best(partial(mine, con, workload.call(given)), 5, enough_seconds=0.5)
                for choice, given in options.items()
            }
        if any(run.answer != auto.answer for run in runs.values()):
            raise SystemExit(f"{workload.name}: the choices give different rows")
        trie_auto = runs.pop(("apriori", "auto")).seconds
        winner = min(runs, key=runs.__getitem__)
        print_row(
            workload.name,
            auto.seconds,
            ", ".join(winner),
            auto.seconds / runs[winner].seconds,
            trie_auto / min(runs["apriori", pairs].seconds for pairs in ("kernel", "sql")),
        )
