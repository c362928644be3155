"""The commands give the rows of the SQL functions, and refuse mistakes in their own words."""

import shutil
from pathlib import Path

import pytest
from cli_support import CLICKS, SALES, enter_shop, files, refusal, rows, sql, succeed

import fpmsql
from fpmsql.arguments import SIGNATURES
from fpmsql.cli import options
from fpmsql.loading import LAYOUTS

BASKETS, EVENTS = "sales, order_id, product", "clicks, visit, page, seen"


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    enter_shop(tmp_path, monkeypatch)


def counts(command, *more):
    return {" ".join(map(str, row["items"])): row["count"] for row in rows(command, *more)}


@pytest.mark.parametrize(
    ("command", "call"),
    [
        (f"itemsets {SALES} --min-support 50%", f"itemsets({BASKETS}, min_count := 2)"),
        (
            f"itemsets {SALES} --min-count 1 --containing jam --containing tea --target closed",
            f"itemsets({BASKETS}, min_count := 1, containing := ['jam', 'tea'],"
            " target := 'closed')",
        ),
        (
            f"itemsets {SALES} --by store --weight times --top-k 2 --excluding jam",
            "itemsets_by(sales, store, order_id, product, weight := times, top_k := 2,"
            " excluding := ['jam'])",
        ),
        (
            f"rules {SALES} --min-count 1 --max-consequent any --min-confidence 50% --min-lift 1",
            f"rules({BASKETS}, min_count := 1, max_consequent := NULL, min_confidence := 0.5,"
            " min_lift := 1)",
        ),
        (
            f"rules {CLICKS} --min-count 1 --max-gap '10 minutes' --consequent-in pay",
            f"sequence_rules({EVENTS}, min_count := 1, max_gap := INTERVAL 10 MINUTE,"
            " consequent_in := ['pay'])",
        ),
        (
            f"sequences {CLICKS} --pos minute --min-count 1 --max-span 4 --ends-with pay",
            "sequences(clicks, visit, page, minute, min_count := 1, max_span := 4,"
            " ends_with := 'pay')",
        ),
        (
            f"sequences {CLICKS} --steps --min-count 1 --max-skip 0",
            f"basket_sequences({EVENTS}, min_count := 1, max_skip := 0)",
        ),
        (f"profile {CLICKS}", "profile(clicks, visit, page, pos := seen)"),
    ],
)
def test_a_command_gives_the_rows_of_its_function(command, call):
    succeed(f"{command} --into result")
    with fpmsql.connect("shop.duckdb") as con:
        expected = con.execute(f"FROM fpm.{call} ORDER BY ALL").fetchall()
        assert con.execute("FROM result ORDER BY ALL").fetchall() == expected != []


@pytest.mark.parametrize("function", SIGNATURES)
def test_every_argument_of_a_function_is_an_option(function):
    [(parameters,)] = (
        fpmsql.connect()
        .execute(
            "SELECT parameters FROM duckdb_functions() "
            "WHERE database_name = 'fpm' AND function_name = ?",
            [function],
        )
        .fetchall()
    )
    arguments = {"tid" if name == "sid" else name for name in parameters} - {"src", "rules"}
    declared = {name for part in SIGNATURES[function] for name in part}
    assert arguments | {"segment"} == declared | {"segment"}
    assert declared <= options.ALL.keys()


def test_the_layouts_on_offer_are_the_loaders():
    assert options.LAYOUTS == LAYOUTS


def test_recommend_by_segment():
    succeed(f"rules {SALES} --by store --min-count 1 --into r")
    found = rows("recommend shop.duckdb r sales --tid order_id --item product --by store -k 1")
    assert [(row["tid"], row["item"]) for row in found] == [(2, "tea")]


def test_where_and_a_key_of_two_columns():
    found = counts(
        "itemsets shop.duckdb SALES --tid Store --tid times --item product --min-count 2",
        *("--where", "product <> 'jam' -- not that"),
    )
    assert found == {"bread": 3, "tea": 2}


def test_a_percentage_is_exact():
    sql("CREATE TABLE t AS SELECT range AS tid, if(range < 7, 1, NULL) AS item FROM range(100)")
    assert counts("itemsets shop.duckdb t --min-support 7%") == {"1": 7}


def test_show_sql_prints_a_query_that_runs_and_saves_nothing():
    command = f"itemsets {SALES} --top-k 1 --where 'order_id > 1'"
    query = succeed(f"{command} --show-sql --into p").out
    assert rows("sql shop.duckdb", query) == rows(command)
    assert ("p",) not in sql("SHOW TABLES")


def test_files_are_mined_without_a_database():
    Path("b.dat").write_text("1 2\n2 1 3\n1 2\n")
    Path("o.csv").write_text("Order,SKU\n1,007\n1,7\n2,007\n")
    assert counts("itemsets b.dat --min-count 3") == {"1": 3, "2": 3, "1 2": 3}
    assert counts("sequences b.dat --min-count 2 --min-size 2") == {"1 2": 2}
    assert len(rows("rules b.dat --pos pos --min-count 2")) == 1
    assert counts("itemsets o.csv --tid order --item sku --min-count 2") == {"007": 2}
    assert files() == ["b.dat", "o.csv", "shop.duckdb"]


def test_a_wide_file_with_an_id_column():
    Path("w.csv").write_text("who,tea,jam\nann,1,0\nbo,1,1\n")
    assert counts("itemsets w.csv --layout onehot --tid who --min-count 2") == {"tea": 2}
    assert succeed("load shop.duckdb w.csv --table w").err == "Loaded w: 2 rows."


def test_load_creates_a_database_and_keeps_its_tables():
    Path("b.txt").write_text("tea,jam\ntea\n")
    load = "load new.duckdb b.txt --layout baskets --table b"
    assert succeed(load).err == "Loaded b: 3 rows, 2 baskets, 2 items."
    assert counts("itemsets new.duckdb b --min-count 2") == {"tea": 2}
    assert "--replace" in refusal(load)
    succeed(f"{load} --replace")


def test_a_database_or_schema_called_fpm():
    shutil.copy("shop.duckdb", "fpm.duckdb")
    assert succeed("itemsets fpm.duckdb wide --top-k 1").err == ""
    sql("CREATE SCHEMA fpm; CREATE TABLE fpm.t AS FROM wide")
    succeed("itemsets shop.duckdb fpm.t --top-k 1 --into fpm.p")
    assert sql("SELECT items FROM fpm.p") == [([0],)]


def test_rows_without_an_id_are_reported():
    sql("INSERT INTO sales VALUES (NULL, 'north', 'jam', 1)")
    assert succeed(f"itemsets {SALES} --min-count 1").err == "Left out 1 row with no order_id."


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (
            f"itemsets {SALES} --min-support 0.9",
            "any item is 0.75 (count 3): loosen --min-support.",
        ),
        (f"rules {SALES} --min-count 3", "any pair of items is 0.5 (count 2): loosen --min-count."),
        (f"rules {SALES} --min-count 2 --min-lift 9", "--min-lift"),
        (f"sequences {CLICKS} --min-count 2 --min-size 2 --max-skip 0", "is 0.5 (count 1)"),
        (f"itemsets {SALES} --min-count 1 --containing Jam", "'Jam', which is not an item"),
        (f"itemsets {SALES} --min-count 1 --where false", "No rows meet --where"),
    ],
)
def test_an_empty_result_says_why(command, reason):
    _, out, err = succeed(command)
    assert len(out.splitlines()) == 1
    assert reason in err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (f"itemsets {SALES}", "give --min-support, --min-count or --top-k"),
        (f"itemsets {SALES} --min-support 10", "use --min-count"),
        (f"itemsets {SALES} --min-support 0", "try --min-count 1"),
        (f"itemsets {SALES} --min-support some", "percentage"),
        (f"itemsets {SALES} --top-k 1 --target maximal", "--target maximal needs --min-support"),
        (f"itemsets {SALES} --min-count 1 --max-patterns 2", "--max-patterns"),
        (f"itemsets {SALES} --min-count 1 --algorithm fast", "--algorithm must be one of"),
        (f"itemsets {SALES} --min-cuont 1", "--min-count"),
        (f"itemsets {SALES} --top-k 1 --item produce", "order_id, store, product, times"),
        (f"itemsets {SALES} --top-k 1 --where 'cost > 1'", "cost"),
        (f"itemsets {SALES} --top-k 1 --where 'true); DROP TABLE sales; --'", "one SQL condition"),
        (f"itemsets {SALES} --top-k 1 --layout fimi", "--layout is for reading a FILE"),
        (f"itemsets {SALES} --top-k 1 --replace", "--replace needs --into"),
        (f"itemsets {SALES} --top-k 1 --memory-limit lots", "--memory-limit"),
        (f"rules {SALES} --top-k 1 --max-gap 3", "--max-gap needs --pos"),
        (f"sequences {CLICKS} --top-k 1 --steps --caching", "does not go with --steps"),
        (f"sequences {CLICKS} --top-k 1 --max-gap 3", "such as '10 minutes'"),
        (f"sequences {CLICKS} --top-k 1 --max-gap soon", "soon"),
        ("itemsets shop.duckdb sales --top-k 1", "give --tid COL"),
        ("itemsets shop.duckdb sale --top-k 1", "clicks, sales, wide"),
        ("itemsets shop.duckdb --top-k 1", "name one of its tables"),
        ("itemsets shpo.duckdb sales --top-k 1 --into p", "no database at shpo.duckdb"),
        ("itemsets missing.dat --top-k 1", "missing.dat"),
        ("itemsets missing.dat --top-k 1 --into p", "--into needs a database"),
        ("load new.duckdb missing.csv --table t", "missing.csv"),
        ("sql shpo.duckdb 'CREATE TABLE t (a INT)'", "no database at shpo.duckdb"),
        ("sql shop.duckdb 'SELEC 1'", "SELEC"),
        ("demo shop.duckdb", "would overwrite sales"),
    ],
)
def test_a_mistake_is_one_line_and_creates_nothing(command, cause):
    assert cause in refusal(command)
    assert files() == ["shop.duckdb"]


def test_a_file_that_is_no_database_is_left_alone():
    Path("t.csv").write_text("tid,item\n1,2\n")
    assert "t.csv is not a DuckDB database" in refusal("load t.csv t.csv --table t")
    assert Path("t.csv").read_text() == "tid,item\n1,2\n"
