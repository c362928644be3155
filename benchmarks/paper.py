"""Bodon's comparisons, run again: routing, pruning, caching, and the trie against projection."""

from fpmsql.request import PRUNINGS, ROUTINGS

from .measure import Run, best, connect, mine, print_header, print_row
from .workloads import DATASETS, Workload, load

# Thresholds are higher than in the other workloads, so that the slowest variant ends in seconds.
ON_PUBLIC = [
    Workload("BIBLE", "sequences", "all", 400),
    Workload("FIFA", "sequences", "all", 2700),
    Workload("MSNBC", "sequences", "all", 500),
    Workload("SIGN", "sequences", "all", 50),
]
ON_GENERATED = [
    Workload("quest-clicks", "sequences", "all", 200),
    Workload("quest-funnel", "sequences", "all", 2400),
]
ITEMSETS_ON_PUBLIC = [
    Workload("T10I4D100K", "itemsets", "all", 30),
    Workload("retail", "itemsets", "all", 10),
    Workload("connect", "itemsets", "all", 57000),
    Workload("mushroom", "itemsets", "all", 600),
]
ITEMSETS_ON_GENERATED = [Workload("quest-sparse", "itemsets", "all", 100)]

# Level 2 is left to the kernel, so that one SQL join does not hide the differences.
TRIE = "algorithm := 'apriori', pairs := 'kernel'"
PASSES = {
    **{f"pruning {name}": f"{TRIE}, pruning := '{name}'" for name in PRUNINGS[1:]},
    "no caching": f"{TRIE}, caching := false",
    "pairs in SQL": "algorithm := 'apriori', pairs := 'sql'",
}
SEQUENCE_VARIANTS = {
    **{name: f"{TRIE}, routing := '{name}'" for name in ROUTINGS},
    **PASSES,
    "prefixspan": "algorithm := 'prefixspan'",
    "algorithm auto": "",
}
ITEMSET_VARIANTS = {"auto": TRIE, **PASSES, "eclat": "algorithm := 'eclat'"}

Table = dict[str, dict[str, Run]]  # by variant, then by workload


def report() -> Table:
    """Print both comparisons, and return that of the sequences."""
    _compare(ITEMSETS_ON_PUBLIC * bool(DATASETS) + ITEMSETS_ON_GENERATED, ITEMSET_VARIANTS)
    return _compare(ON_PUBLIC * bool(DATASETS) + ON_GENERATED, SEQUENCE_VARIANTS)


def _compare(workloads: list[Workload], variants: dict[str, str]) -> Table:
    table: Table = {variant: {} for variant in variants}
    for workload in workloads:
        with connect(load(workload.data)) as con:
            for variant, options in variants.items():
                call = workload.call(options)
                table[variant][f"{workload.data} {workload.min_count}"] = best(
                    lambda call=call: mine(con, call), repeats=2
                )
    answers = {tuple(run.answer for run in runs.values()) for runs in table.values()}
    if len(answers) != 1:
        raise SystemExit(f"the variants disagree: {answers}")
    print_header("Seconds (MB)", *table["auto"])
    for variant, runs in table.items():
        print_row(
            variant, *(f"{run.seconds:.2f} ({run.kernel_megabytes:.0f})" for run in runs.values())
        )
    return table
