import duckdb
import pytest

import fpmsql
from fpmsql.data.shop import TABLES, create_shop
from fpmsql.data.tour import tour


@pytest.fixture(scope="module")
def shop():
    with fpmsql.connect() as con:
        create_shop(con)
        yield con


def table_names(con):
    return {name for (name,) in con.execute("SHOW TABLES").fetchall()}


def test_the_shop_is_the_same_every_time(shop):
    with duckdb.connect() as again:
        create_shop(again)
        assert table_names(again) == set(TABLES)
        for table in TABLES:
            query = f"FROM {table} ORDER BY ALL"
            assert again.execute(query).fetchall() == shop.execute(query).fetchall() != []


@pytest.mark.parametrize("existing", ["TABLE survey", 'VIEW "Survey"', "TEMP TABLE survey"])
def test_a_taken_name_stops_it_before_anything_is_written(existing):
    with duckdb.connect() as con:
        con.execute(f"CREATE {existing} AS SELECT 42")
        with pytest.raises(fpmsql.MiningError, match="would overwrite survey"):
            create_shop(con)
        assert len(table_names(con)) == 1
        assert con.execute("FROM survey").fetchall() == [(42,)]


def test_the_books_balance(shop):
    from_lines = """
        SELECT order_id, sum(quantity * p.margin)
        FROM sales JOIN products p ON p.name = product GROUP BY ALL ORDER BY ALL"""
    from_orders = (
        "SELECT order_id, margin FROM orders JOIN customers USING (customer_id) ORDER BY 1"
    )
    assert shop.execute(from_lines).fetchall() == shop.execute(from_orders).fetchall()


def test_every_step_of_the_tour_finds_what_was_planted_and_fits_a_terminal(shop):
    planted = ["spaghetti", "burgers", "sandwich", "coffee pods", "add to basket"]
    for (heading, note, sql), expected in zip(tour(shop), planted, strict=True):
        rows = shop.execute(sql).fetchall()
        assert expected in str(rows), heading
        assert len(rows) <= 6
        assert max(map(len, [heading, note, *sql.splitlines()])) <= 80
    assert table_names(shop) == set(TABLES)
