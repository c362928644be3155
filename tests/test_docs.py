"""The examples of the README, the SQL reference and the page on scaling run, and links lead on."""

import re
from pathlib import Path

import pytest
from cli_support import succeed

import fpmsql
from fpmsql.arguments import SIGNATURES
from fpmsql.data.shop import create_shop

ROOT = Path(__file__).parent.parent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture(scope="module")
def shop():
    with fpmsql.connect() as con:
        create_shop(con)
        yield con


@pytest.mark.parametrize("query", blocks("docs/sql.md", "sql"))
def test_an_example_of_the_reference_finds_rows(shop, query):
    assert shop.execute(query).fetchall()


def test_the_reference_names_every_function_and_option(shop):
    manual = (ROOT / "docs/sql.md").read_text("utf-8")
    functions = [name[4:] for (name,) in shop.execute("SELECT function FROM fpm.help()").fetchall()]
    options = [option for signature in SIGNATURES.values() for option in signature.options]
    assert [name for name in functions + options if not re.search(rf"\b{name}\b", manual)] == []


def test_the_readme_word_for_word(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [query], [output] = blocks("README.md", "sql"), blocks("README.md", "text")
    commands = re.findall(r"(?m)^fpmsql ([^#\n]*)", "".join(blocks("README.md", "sh")))
    demo, prompt, export, mine = commands
    succeed(demo)
    assert succeed(prompt, query, "--format", "table").out.strip() == output.strip()
    succeed(export)
    assert "butter" in succeed(mine).out


def test_the_example_of_a_cluster(shop, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sales").mkdir()
    shop.execute("COPY sales TO 'sales/all.parquet'")
    names = {}
    exec(*blocks("docs/scaling.md", "python"), names)
    embedded = "FROM fpm.rules(sales, order_id, product, min_support := 0.01) ORDER BY ALL"
    assert names["rules"].order("ALL").fetchall() == shop.execute(embedded).fetchall()


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
