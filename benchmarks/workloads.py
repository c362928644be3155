"""What is measured: the public data sets, if FPMSQL_DATASETS names their folder, and made ones."""

import csv
import functools
import gzip
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from fpmsql.data.quest import quest

DATASETS = Path(os.environ["FPMSQL_DATASETS"]) if "FPMSQL_DATASETS" in os.environ else None


@dataclass(frozen=True)
class Workload:
    data: str
    function: str
    option: str  # the target, or for rules the least confidence
    min_count: int
    bound_by: str = "search"
    answer: tuple[int, int] | None = None  # rows and their sum of counts; else the peers' answer

    @property
    def name(self) -> str:
        return f"{self.data} {self.function} {self.option} {self.min_count}"

    @property
    def group(self) -> str:
        kind = f"itemsets, {self.bound_by}-bound" if self.function == "itemsets" else self.function
        return f"{kind}, {'reference' if self.answer else 'other'} workloads"

    def call(self, extra: str = "", columns: str = "t, tid, item") -> str:
        if self.function == "rules":
            option = f"min_confidence := {self.option}"
        else:
            option = f"target := '{self.option}'"
        columns += ", pos" * (self.function == "sequences")
        options = ", ".join(filter(None, [f"min_count := {self.min_count}", option, extra]))
        return f"fpm.{self.function}({columns}, {options})"


GENERATED: dict[str, Callable[[], pa.Table]] = {
    "quest-sparse": lambda: quest(300_000, 8, items=5000, patterns=4000, seed=1),
    "quest-wide": lambda: quest(60_000, 30, items=800, mean_pattern_size=8, seed=2),
    "quest-skewed": lambda: quest(200_000, 12, items=50_000, patterns=30_000, skew=1, seed=3),
    "quest-dense": lambda: quest(30_000, 45, items=70, patterns=60, mean_pattern_size=12, seed=4),
    "quest-clicks": lambda: quest(60_000, 14, items=400, patterns=600, skew=0.8, ordered=True),
    "quest-alarms": lambda: quest(5000, 50, items=120, patterns=100, ordered=True, seed=6),
    "quest-small": lambda: quest(300, 8, items=60, patterns=40, ordered=True, seed=7),
    "quest-long": lambda: quest(4000, 400, items=8000, patterns=3000, seed=8),
    "quest-million": lambda: quest(400_000, 10, items=10**7, patterns=10**6, skew=0.7, seed=9),
    "quest-steep": lambda: quest(250_000, 10, items=20_000, patterns=20_000, skew=1.4, seed=10),
    "quest-funnel": lambda: _repeated(quest(300, 11, items=20, patterns=30, ordered=True), 400),
}
ON_GENERATED = [
    Workload("quest-sparse", "itemsets", "all", 15),
    Workload("quest-sparse", "itemsets", "closed", 8),
    Workload("quest-sparse", "itemsets", "generators", 12),
    Workload("quest-wide", "itemsets", "all", 200),
    Workload("quest-wide", "itemsets", "maximal", 120),
    Workload("quest-skewed", "itemsets", "all", 40),
    Workload("quest-skewed", "itemsets", "closed", 20),
    Workload("quest-dense", "itemsets", "closed", 2500),
    Workload("quest-dense", "itemsets", "maximal", 3600),
    Workload("quest-dense", "itemsets", "generators", 4000),
    Workload("quest-long", "itemsets", "all", 170),
    Workload("quest-long", "itemsets", "maximal", 150),
    Workload("quest-million", "itemsets", "all", 10),
    Workload("quest-million", "itemsets", "closed", 6),
    Workload("quest-steep", "itemsets", "all", 25),
    Workload("quest-steep", "itemsets", "closed", 40),
    Workload("quest-sparse", "rules", "0.8", 40),
    Workload("quest-wide", "rules", "0.9", 200),
    Workload("quest-skewed", "rules", "0.6", 60),
    Workload("quest-clicks", "sequences", "all", 150),
    Workload("quest-alarms", "sequences", "all", 250),
]
ON_PUBLIC = [
    Workload("onlineretail", "itemsets", "all", 80),
    Workload("onlineretail", "itemsets", "closed", 70),
    Workload("onlineretail", "itemsets", "generators", 60),
    Workload("mushroom", "itemsets", "closed", 5),
    Workload("onlineretail", "rules", "0.7", 90),
    Workload("FIFA", "sequences", "all", 2000),
    Workload("MSNBC", "sequences", "all", 400),
]


def all_workloads() -> list[Workload]:
    if DATASETS is None:
        return ON_GENERATED
    with (DATASETS / "workloads.csv").open() as file:
        reference = [
            Workload(
                row["file"].split(".")[0],
                row["function"],
                row["option"],
                int(row["min_count"]),
                row["bound_by"],
                (int(row["rows"]), int(row["sum_of_counts"])),
            )
            for row in csv.DictReader(file)
        ]
    return reference + ON_PUBLIC + ON_GENERATED


@functools.lru_cache(1)
def load(data: str) -> pa.Table:
    """A table (tid, item, pos) of integers, in order of tid and pos."""
    if data in GENERATED:
        return GENERATED[data]()
    assert DATASETS is not None
    [path] = DATASETS.glob(f"{data}.*")
    if path.suffix == ".parquet":
        query = (Path(__file__).parent / "online_retail.sql").read_text()
        return duckdb.sql(query, params=[str(path)]).to_arrow_table()
    with gzip.open(path, "rt") as file:
        lines = [np.array(line.split(), np.int32) for line in file]
    return pa.table(
        {
            "tid": np.repeat(np.arange(len(lines), dtype=np.int32), list(map(len, lines))),
            "item": np.concatenate(lines),
            "pos": np.concatenate([np.arange(len(line), dtype=np.int32) for line in lines]),
        }
    )


def _repeated(table: pa.Table, copies: int) -> pa.Table:
    """A few paths that many visitors take."""
    shift = table["tid"][-1].as_py() + 1
    tids = (pa.array(table["tid"].to_numpy() + copy * shift) for copy in range(copies))
    return pa.concat_tables(table.set_column(0, "tid", tid) for tid in tids)


def as_lists(table: pa.Table) -> list[list[int]]:
    firsts = np.flatnonzero(np.diff(table["tid"].to_numpy())) + 1
    return [basket.tolist() for basket in np.split(table["item"].to_numpy(), firsts)]
