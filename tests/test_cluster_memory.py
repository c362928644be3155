"""Small workers mine skewed data several times their memory, and none is restarted.

The data's size is that of its text, uncompressed. It is one file with one row group.
"""

import os

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support import frozen

import fpmsql
from fpmsql.cluster import cluster_at
from fpmsql.data.quest import quest

WORKER_BYTES = 500_000_000
BASKETS, COPIES, ITEMS = 50_000, 10, 3000
ID_BYTES, ITEM_BYTES = 36, 300


@pytest.fixture(scope="module")
def client():
    """Dask restarts a worker that comes near its limit."""
    with cluster_at("local", 2, 2 * WORKER_BYTES) as small:
        workers = small.run(os.getpid)
        yield small
        assert small.run(os.getpid) == workers


def as_text(numbers, width):
    texts = [str(number).zfill(width) for number in range(numbers.max() + 1)]
    return pa.DictionaryArray.from_arrays(numbers, texts)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Weighted baskets for one machine, and for the cluster a file of as many copies of each."""
    table = quest(BASKETS, 10, items=ITEMS, skew=1.0, ordered=True)
    tid, item, pos = (column.to_numpy() for column in table.columns)
    assert len(np.unique(tid[item == 0])) > BASKETS / 2
    assert COPIES * len(table) * (ID_BYTES + ITEM_BYTES) > 3 * WORKER_BYTES
    copies = {
        "tid": as_text(np.concatenate([tid + copy * BASKETS for copy in range(COPIES)]), ID_BYTES),
        "item": as_text(np.tile(item, COPIES), ITEM_BYTES),
        "pos": np.tile(pos, COPIES),
    }
    path = tmp_path_factory.mktemp("large") / "all.parquet"
    pq.write_table(pa.table(copies), path, row_group_size=COPIES * len(table))
    texts = as_text(item, ITEM_BYTES).cast(pa.string())
    return pa.table({"tid": tid, "item": texts, "pos": pos, "n": [COPIES] * len(tid)}), path


@pytest.mark.parametrize(
    ("mine", "options"),
    [
        (fpmsql.itemsets, {"min_support": 0.002, "target": "closed"}),
        (fpmsql.sequences, {"min_support": 0.01, "target": "maximal", "pos": "pos"}),
    ],
)
def test_data_several_times_a_workers_memory(client, data, mine, options):
    table, path = data
    options = options | {"tid": "tid", "item": "item"}
    wanted = sorted(frozen(mine(table, weight="n", **options).fetchall()))
    assert len(wanted) > 100
    assert sorted(frozen(mine(path, cluster=client, **options).fetchall())) == wanted


def test_a_basket_that_cannot_fit_is_refused(client, tmp_path):
    path = tmp_path / "one basket.parquet"
    pq.write_table(pa.table({"tid": [1], "item": pa.array([np.arange(3_000_000)])}), path)
    with pytest.raises(fpmsql.MiningError, match="does not fit in its worker"):
        fpmsql.itemsets(path, tid="tid", item="item", min_count=1, max_size=1, cluster=client)
