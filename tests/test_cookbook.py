"""Every recipe of docs/cookbook.md finds the structure that the demo shop was given."""

import re
from pathlib import Path

import pytest

import fpmsql
from fpmsql.data.shop import create_shop

COOKBOOK = (Path(__file__).parents[1] / "docs" / "cookbook.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^## (.*?)\n.*?```sql\n(.*?)```", COOKBOOK, re.DOTALL | re.MULTILINE))
CHECKS = {}


def checks(heading):
    return lambda check: CHECKS.setdefault(heading, check)


@pytest.fixture(scope="module")
def shop():
    with fpmsql.connect() as con:
        create_shop(con)
        yield con


def test_every_sql_block_has_a_check():
    assert RECIPES.keys() == CHECKS.keys()
    assert len(RECIPES) == COOKBOOK.count("```sql")


@pytest.mark.parametrize("heading", RECIPES)
def test_recipe(shop, heading):
    rows = shop.execute(RECIPES[heading]).fetchall()
    assert rows
    CHECKS[heading](rows, shop)


@checks("Bought together")
def companions_share_a_mission(rows, shop):
    companions = dict(rows)
    assert companions["spaghetti"][0] == "tomato sauce"
    assert set(companions["curry paste"]) == {"rice", "chicken", "coconut milk"}


@checks("What leads to one product")
def cheese_leads_to_wine(rows, shop):
    assert all({"brie", "crackers", "grapes"} & set(antecedent) for antecedent, *_ in rows)


@checks("The margin behind each bundle")
def margins_agree_with_a_plain_query(rows, shop):
    items, *figures = rows[0]
    plain = """
        SELECT count(*), sum(own), sum(margin) FROM orders JOIN (
            SELECT order_id, sum(margin) AS own FROM sales WHERE product IN $1
            GROUP BY ALL HAVING count(*) = len($1)) USING (order_id)"""
    assert shop.execute(plain, [items]).fetchall() == [tuple(figures)]


@checks("Customers who have the left side but not the right")
def customers_lack_only_the_right_side(rows, shop):
    history = "SELECT customer_id, list(product) FROM sales JOIN orders USING (order_id) GROUP BY 1"
    bought = dict(shop.execute(history).fetchall())
    for customer, _, has_bought, never_bought, _ in rows:
        assert set(has_bought) <= set(bought[customer])
        assert never_bought not in bought[customer]


@checks("What changed between two months")
def barbecues_replace_soup(rows, shop):
    change = {tuple(items): change for items, *_, change in rows}
    assert change["burger buns", "burgers"] > 0.1
    assert change["leeks", "potatoes"] < -0.1


@checks("Back-testing recommendations")
def rules_beat_best_sellers(rows, shop):
    [(orders, hit_rate)] = rows
    [(late_orders, best_sellers_share)] = shop.execute("""
        SELECT count(DISTINCT order_id), avg((product IN ('milk', 'bread', 'eggs'))::INTEGER)
        FROM sales JOIN orders USING (order_id) WHERE month(ordered_at) >= 10""").fetchall()
    assert orders == late_orders
    assert 2 * best_sellers_share < hit_rate < 1


@checks("A short list of rules worth reading")
def the_short_list_is_significant(rows, shop):
    assert (["spaghetti"], ["tomato sauce"]) in [row[:2] for row in rows]
    assert all(confidence >= 0.7 and q_value < 0.01 for *_, confidence, _, q_value in rows)


@checks("Across category levels")
def no_product_meets_its_own_category(rows, shop):
    rules = [row[:2] for row in rows]
    assert (["pantry > curry paste"], ["meat"]) in rules
    assert not any({"dairy > brie", "dairy"} <= {*left, *right} for left, right in rules)


@checks("Survey columns as items")
def queues_lose_recommendations(rows, shop):
    assert rows[0][0] == ["queues=long"]


@checks("What precedes checkout within ten minutes")
def delivery_fees_put_people_off(rows, shop):
    confidence = {tuple(pages): confidence for pages, *_, confidence in rows}
    assert confidence["voucher",] > 2 * confidence["delivery fees",]
