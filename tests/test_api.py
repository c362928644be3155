import doctest
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import fpmsql
from fpmsql import MiningError, api, jobs

DOCS = Path(__file__).parent.parent / "docs"
ORDERS = {"Order": [1, 1, 2, 2, 3], "product": ["jam", "tea", "jam", "tea", "tea"]}


def counts(found):
    return {tuple(items): count for items, count in found.select("items, count").fetchall()}


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pl.LazyFrame, pa.table])
def test_every_kind_of_table(frame):
    found = fpmsql.itemsets(frame(ORDERS), tid="order", item="product", min_count=2)
    assert counts(found) == {("jam",): 2, ("tea",): 3, ("jam", "tea"): 2}


def test_lists_keep_their_empty_baskets_and_item_types():
    baskets = [[1, 2], {2}, (), np.array([2, 3]), [None]]
    found = fpmsql.itemsets(baskets, min_count=np.int64(2), containing=np.array([2]))
    assert found.fetchall() == [([2], 1, 3, 0.6)]


@pytest.mark.parametrize("mine", [fpmsql.itemsets, fpmsql.rules, fpmsql.sequences])
@pytest.mark.parametrize("baskets", [[], [[]], [["tea"]]])
def test_no_patterns_is_an_empty_relation(mine, baskets):
    found = mine(baskets, min_count=2)
    assert "support" in found.columns
    assert found.fetchall() == []


def test_a_frame_with_numbered_columns():
    found = fpmsql.itemsets(pd.DataFrame([[1, "tea"], [2, "tea"]]), tid=0, item=1, min_count=1)
    assert counts(found) == {("tea",): 2}


def test_a_gap_that_is_no_length_of_time():
    with pytest.raises(MiningError, match="'soon'"):
        fpmsql.sequences([["tea"]], min_count=1, max_gap="soon")


def test_segments_and_weights():
    data = pa.table(ORDERS | {"store": list("aaaab"), "n": [2, 2, 3, 3, 1]})
    found = fpmsql.itemsets(data, tid="order", item="product", by="store", weight="n", top_k=1)
    assert found.order("segment").fetchall() == [("a", ["jam"], 1, 5, 1), ("b", ["tea"], 1, 1, 1)]


def test_none_lifts_the_limit_on_consequents():
    basket = [["a", "b", "c"]]
    assert len(fpmsql.rules(basket, min_count=1)) == 9
    assert len(fpmsql.rules(basket, min_count=1, max_consequent=None)) == 12


@pytest.mark.parametrize("gap", [timedelta(minutes=5), pd.Timedelta("5min"), "5 minutes"])
def test_gaps_in_time(gap):
    times = [datetime(2025, 1, 1, 0, minute) for minute in (0, 5, 0, 6)]
    clicks = pa.table({"visit": [1, 1, 2, 2], "item": list("abab"), "pos": times})
    options = {"sid": "visit", "pos": "pos", "min_count": 1, "max_gap": gap}
    assert counts(fpmsql.sequences(clicks, min_size=2, **options)) == {("a", "b"): 1}
    assert fpmsql.rules(clicks, **options).select("confidence").fetchall() == [(0.5,)]


def test_a_result_is_mined_once(monkeypatch):
    found = fpmsql.itemsets([["tea"]], min_count=1)
    monkeypatch.delattr(jobs, "add")
    assert "tea" in str(found)
    assert len(found.df()) == len(found.pl()) == len(found.fetchall()) == 1


def test_threads_do_not_see_each_others_data():
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda n: counts(fpmsql.itemsets([[n]], min_count=1)), range(8))
    assert list(found) == [{(n,): 1} for n in range(8)]


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ([["tea"]], {"min_support": 10}, "^min_support must be a fraction"),
        ([["tea"]], {"min_support": float("nan")}, "must be a number"),
        ([["tea"]], {"minsup": 0.1}, "no option minsup: it takes .*min_support"),
        ([["tea"]], {"min_count": [1]}, "min_count cannot be"),
        (["tea", "jam"], {"min_count": 1}, "list of items"),
        ([1, 2], {"min_count": 1}, "list of items"),
        ([["tea", 1]], {"min_count": 1}, "of one type"),
        (7, {"min_count": 1}, "not this int"),
        (pa.table(ORDERS), {"min_count": 1}, "Order, product"),
    ],
)
def test_mistakes(data, options, cause):
    with pytest.raises(MiningError, match=cause):
        fpmsql.itemsets(data, **options)


@pytest.mark.parametrize("page", ["python.md", "coming-from.md"])
def test_the_examples_of_the_docs(page):
    failed, tried = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert tried > failed == 0


def test_the_examples_of_the_docstrings():
    assert doctest.testmod(api) == (0, 4)
