"""The report, as a reader sees it in headless Chromium."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import fpmsql
from fpmsql.data.shop import create_shop
from fpmsql.report import render_report
from fpmsql.report.selection import MAX_ROWS, MAX_SEGMENTS

BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
RULES = "fpm.rules(sales, order_id, product, min_support := 0.01, min_confidence := 0.5)"
CLICKS = "clicks, session_id, page, clicked_at, min_support := 0.1"
NETWORK, SCATTER, FLOW = (
    "Items that go together",
    "How common, and how reliable",
    "What follows what",
)
MARKUP = [
    "<script>",
    "</script><!--",
    "<b>bold</b>",
    "a<br>b",
    '<a href="#">link</a>',
    "&amp; &lt;",
    "%{x} {{ 1 }}",
    "$x^2$",
    "__proto__",
    "it's 茶",
]


@pytest.fixture(scope="module")
def con():
    with fpmsql.connect() as con:
        create_shop(con)
        yield con


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)


@pytest.fixture
def report(con):
    def render(query, parameters=None):
        con.execute(f"CREATE OR REPLACE TABLE patterns AS {query}")
        return render_report(con, "patterns", parameters)

    return render


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page offline. Any error, and any request but for the file itself, fails the test."""
    path = tmp_path / "report.html"
    page = browser.new_page(offline=True, viewport={"width": 1200, "height": 900})
    events = []
    page.on("pageerror", events.append)
    page.on("console", lambda message: events.append(message.text))
    page.on("request", lambda request: events.append(request.url))

    def open_page(html):
        path.write_text(html, "utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert [event for event in events if event != path.as_uri()] == []


def texts(page, selector):
    return page.locator(selector).filter(visible=True).all_text_contents()


def first_row(page):
    return texts(page, "tbody tr:first-child td")


def title(html):
    return re.search("<h1>(.*)</h1>", html)[1]


@pytest.mark.parametrize(
    ("source", "heading", "charts"),
    [
        (RULES, "Association rules", [NETWORK, SCATTER]),
        (
            "fpm.itemsets(sales, order_id, product, min_support := 0.02)",
            "Frequent itemsets",
            [NETWORK, "The most frequent itemsets"],
        ),
        (f"fpm.sequences({CLICKS})", "Sequential patterns", [FLOW, "The most frequent patterns"]),
        (f"fpm.sequence_rules({CLICKS})", "Sequence rules", [FLOW, SCATTER]),
        (
            f"fpm.basket_sequences({CLICKS})",
            "Sequences of baskets",
            [FLOW, "The most frequent patterns"],
        ),
    ],
)
def test_each_kind_is_recognised_and_drawn(con, report, visit, source, heading, charts):
    page = visit(report(f"FROM {source}"))
    [(rows, most)] = con.execute("SELECT count(*), max(count) FROM patterns").fetchall()
    assert texts(page, "h1") == [heading]
    assert texts(page, ".view h2") == charts
    assert texts(page, ".summary b")[:2] == [f"{rows:,}", "6,000" if NETWORK in charts else "2,500"]
    assert f"{most:,}" in first_row(page)
    assert texts(page, ".left-out") == []
    for chart in page.locator(".chart").all():
        assert chart.locator(".point, .sankey-link").count() > 5


def test_the_headline_is_the_rule_with_most_leverage(con, report, visit):
    page = visit(report(f"FROM {RULES}"))
    [(confidence, left, right)] = con.execute("""
        SELECT confidence, antecedent, consequent FROM patterns
        ORDER BY round(leverage, 9) DESC, confidence DESC LIMIT 1""").fetchall()
    assert texts(page, "article strong")[0] == f"{confidence:.1%}"
    assert texts(page, "article:first-child b") == left + right


def test_no_label_of_the_network_covers_another(report, visit):
    page = visit(report(f"FROM {RULES}"))
    boxes = [label.bounding_box() for label in page.locator(".textpoint text").all()]
    assert len(boxes) > 30
    for number, a in enumerate(boxes):
        for b in boxes[:number]:
            assert any(
                a[start] + a[size] <= b[start] or b[start] + b[size] <= a[start]
                for start, size in [("x", "width"), ("y", "height")]
            )


def test_the_table_searches_sorts_and_grows(con, report, visit):
    page = visit(report(f"WITH r AS (FROM {RULES}) FROM fpm.measures(r)"))
    page.click("#more")
    assert page.locator("tbody tr").count() == 100

    page.fill("#search", "WINE brie")
    [(matches, lowest, highest)] = con.execute("""
        SELECT count(*), min(lift), max(lift) FROM patterns
        WHERE list_has_all(antecedent || consequent, ['red wine', 'brie'])""").fetchall()
    assert page.inner_text("#shown").endswith(f" of {matches}")
    for expected in (highest, lowest):
        page.click("th button:text-is('lift')")
        assert first_row(page)[-1] == f"{expected:.2f}"

    assert "q value" not in texts(page, "th")
    page.check("#all-columns")
    assert "q value" in texts(page, "th")
    page.fill("#search", "caviar")
    assert page.inner_text("#shown") == "No rules on this page match"


@pytest.mark.parametrize("function", ["itemsets", "rules", "sequences"])
def test_markup_in_the_data_stays_text(con, visit, function):
    con.execute(
        "CREATE OR REPLACE TABLE odd AS SELECT tid, pos, ($1)[2 * tid + pos + 1] AS item "
        "FROM range(5) a(tid), range(2) b(pos)",
        [MARKUP],
    )
    pos = ", pos" if function == "sequences" else ""
    name = '</title><i>"{0}.x'
    con.execute(f"""
        CREATE OR REPLACE TABLE "</title><i>""{{0}}.x" AS
        SELECT *, '<i>note' AS "<i>column"
        FROM fpm.{function}_by(odd, concat('<i>', tid > 9), tid, item{pos}, min_count := 1)""")
    page = visit(render_report(con, name, {"function": function, "<i>": {"where": "<i>a"}}))
    assert set(texts(page, ".item")) == set(MARKUP)
    assert set(texts(page, ".textpoint text, .node-label")) == set(MARKUP)
    assert texts(page, "dd") == [function, "<i>a"]
    assert texts(page, "nav button") == ["<i>false"]
    assert page.title().endswith(name)
    assert page.locator("script").count() == 3
    assert page.locator("i, .chart a[href]").count() == 0

    page.locator(".chart").last.locator(".point").last.hover(force=True)
    tooltip = page.text_content(".hovertext")
    assert sum(item in tooltip for item in MARKUP) == 2


def test_a_large_table_keeps_its_leaders_and_says_what_is_left_out(report, visit):
    page = visit(
        report("""
        SELECT [n] AS antecedent, [-n] AS consequent, n AS count, n / 1e6 AS support,
            if(n = 7, 1, 0.5) AS confidence, if(n = 9, 99, 2) AS lift
        FROM range(1, 50001) t(n)""")
    )
    kept = int(page.inner_text("#shown").split()[-1].replace(",", ""))
    assert kept <= MAX_ROWS
    assert f"The other {50000 - kept:,} are left out" in page.inner_text(".left-out")
    assert first_row(page)[0] == "50000"
    for measure, leader in [("confidence", "7"), ("lift", "9")]:
        page.click(f"th button:text-is('{measure}')")
        assert first_row(page)[0] == leader


def test_segments_are_shown_one_at_a_time_and_the_largest_first(report, visit):
    page = visit(
        report("""
        SELECT nullif(n, 19) AS segment, ['a', 'b' || n] AS items, 1 AS count, 1 / n AS support
        FROM range(1, 21) t(n)""")
    )
    assert texts(page, "nav button")[:3] == ["20", "(none)", "18"]
    assert f"Left out: {20 - MAX_SEGMENTS} more" in page.inner_text(".left-out")
    page.click("nav button:text-is('(none)')")
    assert texts(page, ".item") == texts(page, ".textpoint text") == ["a", "b19"]
    page.check("#all-segments")
    assert page.locator("tbody tr").count() == MAX_SEGMENTS


def test_infinite_and_missing_measures_are_shown_and_sorted(report, visit):
    page = visit(
        report("""
        SELECT [n] AS antecedent, [0] AS consequent, n AS count, 0.1 AS support, 0.5 AS confidence,
            1.0 AS lift, [NULL, 'inf'::DOUBLE, 1.5][n] AS conviction
        FROM range(1, 4) t(n)""")
    )
    page.click("th button:text-is('conviction')")
    assert texts(page, "td:last-child") == ["∞", "1.50", "—"]


@pytest.mark.parametrize(
    ("item", "text"),
    [
        ("DATE '2025-03-01'", "2025-03-01"),
        ("1.10", "1.10"),
        ("18446744073709551615::UBIGINT", "18446744073709551615"),
        ("'tea'::ENUM('tea')", "tea"),
        (f"'{'1' * 32}'::UUID", "11111111-1111-1111-1111-111111111111"),
    ],
)
def test_items_of_any_type_read_as_in_sql(report, item, text):
    assert f'[["{text}"]]' in report(f"SELECT [{item}] AS items, 1 AS count, 0.5 AS support")


def test_the_recorded_function_settles_what_the_lists_cannot(report):
    query = "SELECT ['a', 'b'] AS items, 1 AS count, 0.5 AS support"
    assert title(report(query)) == "Frequent itemsets"
    assert title(report(query, {"function": "sequences_by"})) == "Sequential patterns"
    assert title(report(query.replace("'b'", "'a'"))) == "Sequential patterns"


def test_an_empty_table_says_so(report):
    assert "The table is empty" in report(f"FROM {RULES} LIMIT 0")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("FROM sales", "not a table of patterns.*its columns are order_id, product"),
        (f"SELECT * EXCLUDE (lift) FROM {RULES}", "needs numbers in lift"),
        ("SELECT ['a'] AS items, 1 AS count, '5%' AS support", "needs numbers in support"),
    ],
)
def test_another_table_is_refused(report, query, message):
    with pytest.raises(fpmsql.MiningError, match=message):
        report(query)


def test_a_missing_table_or_library_is_named(con, monkeypatch):
    with pytest.raises(fpmsql.MiningError, match="no table called nowhere"):
        render_report(con, "nowhere")
    monkeypatch.delitem(sys.modules, "fpmsql.report.page")
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(fpmsql.MiningError, match=r"jinja2 is not installed.*\[report\]"):
        render_report(con, "sales")


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch):
    manual = (Path(__file__).parents[1] / "docs" / "report.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert title((tmp_path / "report.html").read_text("utf-8")) == "Association rules"
