"""A synthetic grocer's year, the same on every run: three stores, a web shop and a survey."""

import functools
import json
import math
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from importlib import resources
from random import Random
from typing import Any, NamedTuple, TypeVar

import duckdb

from fpmsql.errors import MiningError

from . import habits

TABLES = ("products", "customers", "orders", "sales", "clicks", "survey")

CUSTOMERS, ORDERS, SESSIONS, RESPONDENTS = 600, 6_000, 2_500, 500
NEW_YEAR = datetime(2025, 1, 1)
SEASONS = {12: "winter", 1: "winter", 2: "winter", 6: "summer", 7: "summer", 8: "summer"}

Row = tuple[Any, ...]
Option = TypeVar("Option")


class Customer(NamedTuple):
    customer_id: int
    household: str
    age_band: str
    home_store: str


class Product(NamedTuple):
    price: Decimal
    margin: Decimal


def create_shop(con: duckdb.DuckDBPyConnection) -> None:
    """Create `TABLES` in the current schema. If one of the names is taken, create none."""
    existing = {name.lower() for (name,) in con.execute("SHOW TABLES").fetchall()}
    if taken := [name for name in TABLES if name in existing]:
        raise MiningError(
            f"the demo shop would overwrite {', '.join(taken)}: create it in a new database"
        )
    con.execute(resources.files("fpmsql.data").joinpath("shop.sql").read_text("utf-8"))
    listed = con.execute("SELECT name, price, margin FROM products ORDER BY name ASC").fetchall()
    products = {name: Product(price, margin) for name, price, margin in listed}

    random = Random(2025)
    customers = [_customer(random, number) for number in range(1, CUSTOMERS + 1)]
    orders, sales = _trade(random, customers, products)
    _insert(con, "customers", customers)
    _insert(con, "orders", orders)
    _insert(con, "sales", sales)
    _insert(con, "clicks", _clicks(random))
    _insert(con, "survey", (_answers(random, customer) for customer in customers[:RESPONDENTS]))


def _insert(con: duckdb.DuckDBPyConnection, table: str, rows: Iterable[Row]) -> None:
    """The rows travel as one JSON text, which is far quicker than binding each value."""
    cells = ", ".join(f"cells[{n}]" for n, _ in enumerate(con.table(table).columns, 1))
    con.execute(
        f"INSERT INTO {table} SELECT {cells} FROM unnest(?::JSON::VARCHAR[][]) t(cells)",
        [json.dumps(list(rows), default=str)],
    )


def _pick(random: Random, weights: dict[Option, float]) -> Option:
    return random.choices(list(weights), list(weights.values()))[0]


def _some(random: Random, chances: dict[str, float]) -> set[str]:
    return {name for name, chance in chances.items() if random.random() < chance}


def _moments(random: Random, count: int) -> list[datetime]:
    """Ascending times through the year, between 8:00 and 21:00 and busiest after work."""
    return sorted(
        NEW_YEAR + timedelta(random.randrange(365), int(3600 * random.triangular(8, 21, 17.5)))
        for _ in range(count)
    )


def _customer(random: Random, number: int) -> Customer:
    traits = (habits.HOUSEHOLDS, habits.AGE_BANDS, habits.STORES)
    return Customer(number, *(random.choice(options) for options in traits))


def _trade(
    random: Random, customers: list[Customer], products: dict[str, Product]
) -> tuple[list[Row], list[Row]]:
    """The rows of `orders` and of `sales`."""
    loyalty = [random.lognormvariate(0, 0.6) for _ in customers]
    visits = zip(
        random.choices(customers, loyalty, k=ORDERS), _moments(random, ORDERS), strict=True
    )
    impulses = sorted(products.keys() - {"coffee machine", *habits.COFFEE_SUPPLIES})
    machine_owners: set[Customer] = set()
    orders: list[Row] = []
    sales: list[Row] = []
    for order_id, (customer, moment) in enumerate(visits, 1):
        store = customer.home_store if random.random() < 0.8 else random.choice(habits.STORES)
        basket = _planned(random, store, customer.household, SEASONS.get(moment.month))
        basket.update(random.choices(impulses, k=random.randrange(0 if basket else 1, 3)))
        if customer in machine_owners:
            basket |= _some(random, habits.COFFEE_SUPPLIES)
        elif random.random() < habits.COFFEE_MACHINE_CHANCE:
            basket.add("coffee machine")
            machine_owners.add(customer)
        lines = [(order_id, name, *_line(random, products[name])) for name in sorted(basket)]
        orders.append((order_id, customer.customer_id, store, moment, sum(x[-1] for x in lines)))
        sales += lines
    return orders, sales


def _planned(random: Random, *circumstances: str | None) -> set[str]:
    """Some staples, and the products of one or two missions that suit the circumstances."""
    count = 2 if random.random() < 0.25 else 1
    missions = random.choices(habits.MISSIONS, _mission_weights(circumstances), k=count)
    return _some(random, habits.STAPLES).union(*(_some(random, m.products) for m in missions))


@functools.cache
def _mission_weights(circumstances: tuple[str | None, ...]) -> list[float]:
    return [
        weight * math.prod(factor for when, factor in boosts.items() if when in circumstances)
        for weight, _, boosts in habits.MISSIONS
    ]


def _line(random: Random, product: Product) -> tuple[int, Decimal, Decimal]:
    quantity = 2 if product.price < 5 and random.random() < 0.2 else 1
    return quantity, quantity * product.price, quantity * product.margin


def _clicks(random: Random) -> Iterator[Row]:
    for session_id, moment in enumerate(_moments(random, SESSIONS), 1):
        page = None
        while page := _pick(random, habits.LINKS[page]):
            yield session_id, page, moment
            moment += timedelta(seconds=3 + int(random.lognormvariate(4, 1.1)))


def _answers(random: Random, customer: Customer) -> Row:
    """Commuters walk in daily and meet long queues, and long queues lose recommendations."""

    def answer(chance: float, usual: str = "yes", otherwise: str = "no") -> str:
        return usual if random.random() < chance else otherwise

    commutes = customer.home_store == "Station"
    queues = answer(0.7 if commutes else 0.15, "long", "short")
    return (
        customer.customer_id,
        answer(0.7 if commutes else 0.15, "weekdays", "weekends"),
        answer(0.1 if commutes else 0.7, "car", "on foot"),
        queues,
        answer(0.75 if customer.age_band == "18-34" else 0.3) if random.random() < 0.9 else None,
        answer(0.25 if queues == "long" else 0.88),
    )
