"""Formats, names and the promise of all or nothing."""

import datetime
import gzip
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import openpyxl
import pytest

from fpmsql import MiningError
from fpmsql.loading import LAYOUTS, FileOptions, LoadReport, find_column, load

CLEAN = 'order_id,product\n1,Café crème\n1,milk\n2,milk\n2,"12"" pan, steel"\n'
ORDERS = [(1, "Café crème"), (1, "milk"), (2, "milk"), (2, '12" pan, steel')]
NAMED = {"tid": "order_id", "item": "product"}
MANUAL = Path(__file__).parents[1] / "docs" / "files.md"


class Folder:
    """Writes files and loads them into the table t."""

    def __init__(self, path):
        self.path = path
        self.con = duckdb.connect()

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def load(self, name, **options):
        path = str(self.path / name)
        self.report = load(self.con, path, "t", FileOptions(**options), replace=True)
        return self.rows()

    def read(self, content, name="file.csv", **options):
        self.write(name, content)
        return self.load(name, **options)

    def rows(self):
        return self.con.execute("FROM t").fetchall()

    def types(self):
        return [row[1] for row in self.con.execute("DESCRIBE t").fetchall()]

    def workbook(self, **sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(self.path / "book.xlsx")
        return book


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def refused(message):
    return pytest.raises(MiningError, match=re.escape(message))


# Tables as people save them

SEMICOLONS = CLEAN.replace(",", ";").replace("pan;", "pan,")
SAVED = {
    "clean": (CLEAN, 0),
    "windows": ("\ufeff" + SEMICOLONS.replace("\n", "\r\n").replace("order_id", "Order_ID"), 0),
    "tabs": (SEMICOLONS.replace(";", "\t"), 0),
    "mixed line ends": (CLEAN.replace("\n", "\r\n", 2), 0),
    "doubled returns": (CLEAN.replace("\n", "\r\r\n"), 0),
    "no last line end": (CLEAN.rstrip(), 0),
    "separate accents": (CLEAN.replace("é", "e\u0301"), 0),
    "spaces": (SEMICOLONS.replace(";", "; ").replace("milk", "milk\xa0"), 0),
    "trailing delimiter": (CLEAN.replace("\n", ",\n"), 0),
    "wide title": ("Sales export, March\n\n" + CLEAN + ",\n,\n", 3),
    "padded title": ("Sales,\n,\n" + CLEAN, 1),
    "sep line": ("sep=;\n" + SEMICOLONS, 1),
    "gap below the header": (CLEAN.replace("\n", "\n\n", 1), 0),
    "repeated header": (CLEAN.replace("2,milk", "order_id,product\n2,milk"), 1),
    "totals": (CLEAN + "Total,4\n", 1),
    "remark": (CLEAN + "\nExported by the till\n", 1),
}


@pytest.mark.parametrize("options", [NAMED, {"layout": "table"}], ids=["named", "unnamed"])
@pytest.mark.parametrize(("content", "skipped"), SAVED.values(), ids=SAVED)
def test_a_saved_table_reads_as_a_clean_one(folder, content, skipped, options):
    assert folder.read(content, **options) == ORDERS
    assert folder.report.skipped_rows == skipped


def test_the_report_counts_baskets_and_items_where_it_knows_them(folder):
    folder.read(CLEAN, **NAMED)
    assert folder.report == LoadReport("table", 4, 2, 3, 0)
    folder.read(CLEAN, layout="table")
    assert folder.report == LoadReport("table", 4, None, None, 0)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_other_encodings_must_be_named(folder, encoding):
    content = (CLEAN + "3,€ ‘n’\n").encode(encoding)  # noqa: RUF001
    with refused("--encoding"):
        folder.read(content, **NAMED)
    assert folder.read(content, encoding=encoding, **NAMED) == [*ORDERS, (3, "€ ‘n’")]  # noqa: RUF001


def test_odd_rows_are_kept(folder):
    content = 'id,item\n1,12" pan\n2\n,jam\n3,"two\nlines"\n# 4,NA\n5,\n'
    assert folder.read(content, tid="id", item="item") == [
        *[("1", '12" pan'), ("2", None), (None, "jam")],
        *[("3", "two\nlines"), ("# 4", "NA"), ("5", None)],
    ]


def test_a_last_item_called_total_is_no_footer(folder):
    assert folder.read("product,order_id\nmilk,1\nTotal,1\n", **NAMED)[-1] == ("Total", 1)


def test_a_header_that_may_be_a_title_needs_skip(folder):
    content = "Sales,March\n\nshopper,product\nann,milk\nbob,jam\n"
    with refused("--skip 0 or --skip 2"):
        folder.read(content, layout="table")
    assert folder.read(content, layout="table", skip=2) == [("ann", "milk"), ("bob", "jam")]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN + "3,pan, steel\n", NAMED, "line 6 of file.csv has more cells"),
        ('a,b\n1,x\n2,"y\n3,z\n', {"tid": "a"}, "row 2 below the header of file.csv"),
        ('a,b\n1,"x" y\n', {"tid": "a"}, "line 2 of file.csv has a stray quote"),
        ("", NAMED, "no rows"),
        ("order_id,product\n", NAMED, "no rows"),
        ("1,milk\n1,jam\n", {"layout": "table"}, "has no header"),
        (CLEAN, {"tid": "order"}, "the columns are order_id, product"),
        ("a,A,b\n1,2,3\n", {"tid": "a "}, "more than one column"),
        (CLEAN, {}, "--layout"),
        (CLEAN, {"layout": "wide"}, "--layout must be one of"),
        (CLEAN, {**NAMED, "encoding": "klingon"}, "--encoding klingon is unknown"),
        (CLEAN, {**NAMED, "delimiter": "ab"}, "--delimiter must be one character"),
        (CLEAN, {**NAMED, "sheet": "March"}, "--sheet does not apply"),
        (CLEAN, {**NAMED, "skip": -1}, "--skip must be"),
        (CLEAN, {"layout": "fimi", "date_format": "%d"}, "--date-format does not apply"),
    ],
)
def test_a_mistake_is_named_and_the_old_table_stays(folder, content, options, message):
    folder.read(CLEAN, **NAMED)
    with refused(message):
        folder.read(content, **options)
    assert folder.rows() == ORDERS
    assert folder.con.execute("SELECT table_name FROM duckdb_tables()").fetchall() == [("t",)]


def test_find_column_prefers_the_exact_name():
    assert find_column(["Item", "item"], "item") == "item"
    assert find_column(["Order_ID", "item"], "order_id") == "Order_ID"


# Types


def column(folder, name, values, **options):
    content = f"row;{name}\n" + "".join(f"r;{value}\n" for value in values)
    rows = folder.read(content, layout="table", **options)
    return folder.types()[1], [None if value is None else str(value) for _, value in rows]


@pytest.mark.parametrize("name", ["sku", "thing", "sales_agent"])
def test_identifiers_stay_as_typed(folder, name):
    values = ["1.10", "1.1", "1E5", "100000", "007", "7"]
    assert column(folder, name, values) == ("VARCHAR", values)


@pytest.mark.parametrize(
    "values", [["1.10", "2.20"], ["7", "+7"], ["1", "NA"], ["1/2/2026"], ["9" * 25], ["true"]]
)
def test_items_stay_as_typed(folder, values):
    assert column(folder, "price", values, item="price") == ("VARCHAR", values)


def test_a_late_value_still_settles_the_type(folder):
    assert column(folder, "n", ["7"] * 30_000 + ["007"])[0] == "VARCHAR"


@pytest.mark.parametrize(
    ("name", "values", "type", "expected"),
    [
        ("n", ["1", "-2", "n/a", ""], "BIGINT", ["1", "-2", None, None]),
        ("x", ["1.10", "2.25"], "DECIMAL(18,2)", ["1.10", "2.25"]),
        ("x", ["1,10", "2,25"], "DECIMAL(18,2)", ["1.10", "2.25"]),
        ("x", ["2.5", "3", "1.25"], "DOUBLE", ["2.5", "3.0", "1.25"]),
        ("x", ["TRUE", "false"], "BOOLEAN", ["True", "False"]),
        ("UnitPrice", ["1.10", "2.5", "3"], "DECIMAL(18,2)", ["1.10", "2.50", "3.00"]),
        ("price", ["$1,250.50", "($3.00)"], "DECIMAL(18,2)", ["1250.50", "-3.00"]),
        ("price", ["1.250,50 €", "2,5 €"], "DECIMAL(18,2)", ["1250.50", "2.50"]),
        ("price", ["0.001", "2"], "DOUBLE", ["0.001", "2.0"]),
    ],
)
def test_numbers_get_types(folder, name, values, type, expected):
    assert column(folder, name, values) == (type, expected)


@pytest.mark.parametrize("odd", ["1,200", "1.200", "about 5"])
def test_a_doubtful_amount_stays_text_with_a_note(folder, odd):
    assert column(folder, "qty", ["900", "2", odd])[0] == "VARCHAR"
    assert folder.report.notes == (f"column 'qty' stays text, as it has {odd!r}",)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["2026-02-01", "2026-01-13"], ["2026-02-01", "2026-01-13"]),
        (["01/02/2026", "13/01/2026"], ["2026-02-01", "2026-01-13"]),
        (["2/1/26", "1/13/26"], ["2026-02-01", "2026-01-13"]),
        (["01.02.2026", "2026-01-13"], ["2026-02-01", "2026-01-13"]),
        (["1-Feb-26", "January 13, 2026"], ["2026-02-01", "2026-01-13"]),
        (["1/13/2026 9:05 PM", "2/1/2026"], ["2026-01-13 21:05:00", "2026-02-01 00:00:00"]),
        (["01/01/2026"], ["2026-01-01"]),
        (["01", "10"], ["1", "10"]),
    ],
)
def test_positions_are_dates_or_numbers(folder, values, expected):
    assert column(folder, "when", values, pos="when")[1] == expected


def test_offsets_count_in_the_order_of_times(folder):
    column(folder, "t", ["2026-01-01T10:00:00+05:00", "2026-01-01T09:00:00Z"])
    assert folder.con.execute("SELECT hour(max(t) - min(t)) FROM t").fetchall() == [(4,)]


def test_day_and_month_are_never_guessed(folder):
    values = ["01/02/2026 09:00", "02/01/2026 09:00"]
    for options in ({}, {"item": "row", "pos": "when"}):
        with refused("--date-format %d/%m/%Y or --date-format %m/%d/%Y"):
            column(folder, "when", values, **options)
    assert column(folder, "when", values, date_format="%m/%d/%Y")[1][0] == "2026-01-02 09:00:00"
    assert column(folder, "when", values, item="row") == ("VARCHAR", values)
    assert "stays text" in folder.report.notes[0]


@pytest.mark.parametrize(
    ("values", "date_format", "message"),
    [
        (["13/01/2026", "14/01/2026", "01/15/2026"], None, "'01/15/2026'"),
        (["1", "2", "soon"], None, "'soon'"),
        (["13/01/2026"], "%m/%d/%Y", "does not fit: column 'when' has '13/01/2026'"),
        (["13/01/26"], "%d/%m/%Y", "does not fit"),
        (["13/01/2026"], "%Q", "is not a format"),
    ],
)
def test_bad_positions_are_named(folder, values, date_format, message):
    with refused(message):
        column(folder, "when", values, pos="when", date_format=date_format)


# The other layouts

MILK_AND_JAM = [(1, "milk", 1), (1, "jam", 2), (2, None, 1), (3, "jam", 1)]


@pytest.mark.parametrize(
    ("layout", "content"),
    [
        ("baskets", "milk,jam\n\njam\n\n\n"),
        ("baskets", '\ufeffmilk, jam,\r\n,,\r\n,"jam" ,\r\n,,\r\n'),
        ("baskets", "sep=;\nmilk;jam\n;\njam"),
        ("fimi", "# shop\n milk \t jam \n\njam\n"),
        ("onehot", "milk,tea,jam\n1,0,2.5\n0,-1,0\n0.0,NA,1\n"),
        ("onehot", "milk,tea,jam\nTRUE,no,Y\nfalse,f,N\nfalse,0,yes\n,,\n"),
        ("onehot", "milk,tea,jam\nx,,x\n,,\n,,x\n,,\n"),
        ("onehot", "order_id,milk,jam\n1,1,1\n2,0,0\n3,0,1\n"),
        ("onehot", ",milk,jam\n1,1,1\n2,0,0\n3,0,1\n"),
    ],
)
def test_an_empty_basket_is_a_null_item(folder, layout, content):
    assert folder.read(content, layout=layout) == MILK_AND_JAM
    assert (folder.report.baskets, folder.report.items) == (3, 2)


def test_baskets_keep_quoted_and_numeric_items_as_typed(folder):
    rows = folder.read('Week 1\n"12"" pan, steel",007, 9" tin\n7\n', layout="baskets", skip=1)
    assert rows == [(1, '12" pan, steel', 1), (1, "007", 2), (1, '9" tin', 3), (2, "7", 1)]
    assert folder.report.skipped_rows == 1


@pytest.mark.parametrize(
    ("item", "type"), [("0", "INTEGER"), ("12345678901", "BIGINT"), ("007", "VARCHAR")]
)
def test_fimi_items_are_integers_if_that_changes_none(folder, item, type):
    rows = folder.read(f"7 {item} \n", "file.dat")
    assert [str(row[1]) for row in rows] == ["7", item]
    assert folder.types()[1] == type


def test_spmf_positions_are_steps(folder):
    content = "@CONVERTED_FROM_TEXT\n1 11 -1 3 -1 -2\n-2\n2 -1 2 -2\n"
    assert folder.read(content, layout="spmf") == [
        *[(1, 1, 1), (1, 11, 1), (1, 3, 2)],
        *[(2, None, 1), (3, 2, 1), (3, 2, 2)],
    ]


def test_attributes_are_column_and_value(folder):
    content = "Who,Looks,\ncase,colour,size\nA,red,007\nB,,7\n"
    expected = [("A", "colour=red", 1), ("A", "size=007", 2), ("B", "size=7", 1)]
    assert folder.read(content, layout="attributes", tid="CASE") == expected
    assert folder.read(content, layout="attributes")[0] == (1, "case=A", 1)


def test_onehot_ids_need_not_come_first(folder):
    content = "tea,order_id,photo id\n1,7,0\n0,8,1\n1,9,0\n"
    assert folder.read(content, layout="onehot") == [
        (7, "tea", 1),
        (8, "photo id", 1),
        (9, "tea", 1),
    ]


def test_onehot_columns_may_be_numbers(folder):
    assert folder.read("0,1\n0,1\n1,0\n", layout="onehot") == [(1, "1", 1), (2, "0", 1)]


@pytest.mark.parametrize(
    ("layout", "content", "message"),
    [
        ("baskets", 'milk\n\n"jam,tea\nbread\n', "line 3 of file.csv has a quote"),
        ("fimi", "1 2 -1 3 -1 -2\n", "--layout spmf"),
        ("fimi", "1,2,3\n", "--layout baskets"),
        ("fimi", "\n \n", "no rows"),
        ("spmf", "1 -1 -2\n1 2 3\n", "line 2 of file.csv does not end in -2"),
        ("spmf", "<0> 1 -1 -2\n", "line 1 of file.csv is not items"),
        ("onehot", "who,milk\nann,1\n", 'column "who" has "ann"'),
        ("onehot", "order_id,milk\n1,1\n1,0\n", "--tid"),
    ],
)
def test_the_wrong_layout_is_refused(folder, layout, content, message):
    with refused(message):
        folder.read(content, layout=layout)


# Formats and paths


def test_gzip_must_be_whole(folder):
    packed = gzip.compress(b"1 2\n3\n")
    assert folder.read(packed, "file.SEQ.gz") == [(1, 1, 1), (1, 2, 2), (2, 3, 1)]
    with refused("not a whole gzip file"):
        folder.read(packed[:-6], "file.dat.gz")


def test_parquet_keeps_its_types(folder):
    rows = "VALUES (1, ['a', 'b'], '7', true), (2, ['a'], '8', false)"
    folder.con.execute(f"COPY (FROM ({rows}) v(id, items, n, tea)) TO '{folder.path}/f.parquet'")
    folder.load("f.parquet", tid="ID", item="items")
    assert folder.types() == ["INTEGER", "VARCHAR[]", "VARCHAR", "BOOLEAN"]
    assert (folder.report.baskets, folder.report.items) == (2, 2)
    assert (2, "tea=false", 3) in folder.load("f.parquet", layout="attributes", tid="id")
    with refused("cannot load"):
        folder.read("not Parquet at all", "f.parquet")


def test_json_strings_stay_as_typed_and_dates_are_not_guessed(folder):
    content = '{"sku": "007", "on": "01-02-2026"}\n{"sku": 7, "on": "02-01-2026", "n": 2.5}\n'
    with refused("--date-format"):
        folder.read(content, "f.jsonl")
    assert folder.load("f.jsonl", date_format="%d-%m-%Y") == [
        ("007", datetime.date(2026, 2, 1), None),
        ("7", datetime.date(2026, 1, 2), 2.5),
    ]
    with refused('"f.jsonl"'):
        folder.read(content + "{oops\n", "f.jsonl")


def test_long_json_ids_are_not_rounded_together(folder):
    ids = [10**25, 10**25 + 1]
    rows = folder.read("".join(f'{{"id": {id}}}\n' for id in ids), "f.jsonl", tid="id")
    assert rows == [(str(id),) for id in ids]


def test_tsv_means_tabs(folder):
    assert folder.read("pan, steel\n", "f.tsv", layout="baskets") == [(1, "pan, steel", 1)]


def test_a_sheet_reads_as_its_csv_would(folder):
    time = datetime.datetime(2026, 2, 1, 9, 30)
    rows = [["Sales"], [], ["order_id", "product", "time"], [1, "007", time], [None, 7, time]]
    book = folder.workbook(March=rows)
    book["March"].merge_cells("A4:A5")
    book.save(folder.path / "book.xlsx")
    assert folder.load("book.xlsx", layout="table") == [(1, "007", time), (1, "7", time)]


def test_one_of_several_sheets_is_chosen_by_name_or_by_its_columns(folder):
    folder.workbook(About=[["milk", "jam"]], Orders=[["order_id", "product"], *ORDERS])
    assert folder.load("book.xlsx", **NAMED) == ORDERS
    assert folder.load("book.xlsx", layout="baskets", sheet="about") == MILK_AND_JAM[:2]
    with refused("choose --sheet from About, Orders"):
        folder.load("book.xlsx", layout="table")
    with refused("cannot be read as a workbook"):
        folder.read(CLEAN, "book.xlsx", **NAMED)


def test_a_glob_matches_columns_by_name(folder):
    folder.write("1.csv", "order_id,product\n1,milk\n")
    folder.write("2.csv", "Product;Order_ID\njam;2\n")
    assert folder.load("*.csv", **NAMED) == [(1, "milk"), (2, "jam")]
    folder.write("3.csv", "order_id,sku\n3,tea\n")
    with refused("3.csv has the columns order_id, sku"):
        folder.load("*.csv", **NAMED)


def test_a_glob_numbers_baskets_across_files(folder):
    folder.write("1.dat", "1 2\n\n")
    folder.write("2.dat", "")
    folder.write("3.dat", "3")
    assert folder.load("*.dat") == [(1, 1, 1), (1, 2, 2), (2, 3, 1)]


@pytest.mark.parametrize("extension", ["csv", "parquet", "jsonl"])
@pytest.mark.parametrize("name", ["o[1]", "o*", 'it\'s; "o" {x}', "year=2026/o"])
def test_a_file_name_is_only_a_name(folder, name, extension):
    for stem, value in (("o1", "wrong"), ("plain", "right")):
        folder.con.execute(f"COPY (SELECT '{value}' AS id) TO '{folder.path}/{stem}.{extension}'")
    content = (folder.path / f"plain.{extension}").read_bytes()
    assert folder.read(content, f"{name}.{extension}", tid="id") == [("right",)]


def test_a_missing_file_or_a_folder_is_named(folder):
    with refused("there is no file"):
        folder.load("none*.csv", **NAMED)
    with refused("is a folder"):
        folder.load("", **NAMED)


# The table


def test_an_existing_table_needs_replace(folder):
    folder.read(CLEAN, **NAMED)
    with refused("--replace"):
        load(folder.con, str(folder.write("f.dat", "1\n")), "T", FileOptions())
    assert folder.rows() == ORDERS


def test_a_load_belongs_to_the_callers_transaction(folder):
    folder.read(CLEAN, **NAMED)
    folder.con.begin()
    assert folder.read("id,item\n1,tea\n,\n", tid="id") == [(1, "tea")]
    folder.con.rollback()
    assert folder.rows() == ORDERS


def test_a_temporary_table_of_any_name_needs_no_right_to_write(folder):
    duckdb.connect(folder.path / "shop.duckdb").close()
    file = str(folder.write("f.csv", CLEAN))
    with duckdb.connect(folder.path / "shop.duckdb", read_only=True) as con:
        load(con, file, 'a.b"; --', FileOptions(**NAMED), temporary=True)
        assert con.execute('FROM "a.b""; --"').fetchall() == ORDERS


def test_importing_is_light():
    heavy = "{'numba', 'pandas', 'python_calamine'} & set(sys.modules)"
    code = f"import sys, fpmsql.loading; assert not {heavy}"
    subprocess.run([sys.executable, "-c", code], check=True)


# The manual and real data


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_manuals_layouts(folder, layout):
    [(example, items)] = re.findall(rf"\| `{layout}` \| (.*) \| (.*) \|", MANUAL.read_text("utf-8"))
    rows = folder.read(example.replace("`", "").replace("<br>", "\n"), layout=layout)
    assert ", ".join(str(row[1]) for row in rows if row[0] == 1) == items


def test_the_manuals_python(folder, monkeypatch, capsys):
    folder.write("orders.csv", CLEAN)
    monkeypatch.chdir(folder.path)
    exec(re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[0], {})
    assert capsys.readouterr().out == "2 3 0 ()\n"


@pytest.mark.parametrize(
    ("name", "options", "sizes"),
    [
        ("groceries.csv", {"layout": "baskets"}, (43_367, 9_835, 169)),
        (
            "onlineretail.parquet",
            {"tid": "invoiceno", "item": "stockcode"},
            (541_909, 25_900, 4_070),
        ),
        ("chess.dat.gz", {}, (118_252, 3_196, 75)),
        ("SIGN.seq.gz", {}, (37_958, 730, 267)),
    ],
)
def test_real_data(datasets, name, options, sizes):
    report = load(duckdb.connect(), str(datasets / name), "t", FileOptions(**options))
    assert (report.rows, report.baskets, report.items) == sizes
