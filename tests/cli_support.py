"""Ways to run the command line, and a small database to run it on."""

import io
import json
import os
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import duckdb

from fpmsql.cli import main

ROOT = Path(__file__).parent.parent
SALES = "shop.duckdb sales --tid order_id --item product"
CLICKS = "shop.duckdb clicks --sid visit --item page --pos seen"
# One basket of 40 items: more itemsets than any test will wait for.
ENDLESS = "shop.duckdb wide --min-count 1 --max-patterns 1000000000000000"

SHOP = """
CREATE TABLE sales AS FROM (VALUES
    (1, 'north', 'bread', 2), (1, 'north', 'jam', 2), (1, 'north', 'tea', 2),
    (2, 'north', 'bread', 1), (2, 'north', 'jam', 1),
    (3, 'south', 'bread', 1), (4, 'south', 'tea', 5)) t(order_id, store, product, times);
CREATE TABLE clicks AS
SELECT visit, page, TIMESTAMP '2025-01-01' + to_minutes(minute) AS seen, minute FROM (VALUES
    (1, 'home', 0), (1, 'faq', 1), (1, 'pay', 5),
    (2, 'home', 0), (2, 'pay', 30)) t(visit, page, minute);
CREATE TABLE wide AS SELECT 1 AS tid, range AS item FROM range(40);
"""


class Result(NamedTuple):
    status: int
    out: str
    err: str


def run(command, *more):
    """Run a command line in this process. `more` are arguments that need no quoting."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = main([*shlex.split(command), *more])
    out.flush()
    notes = [line for line in err.getvalue().splitlines() if not line.startswith("Compiling")]
    return Result(status, out.buffer.getvalue().decode(), "\n".join(notes))


def succeed(command, *more):
    result = run(command, *more)
    assert result.status == 0, result.err
    return result


def refusal(command, *more):
    """The one line with which a command is refused."""
    status, out, err = run(command, *more)
    assert status != 0
    assert out == ""
    assert err.startswith("Error: ")
    assert "\n" not in err
    return err


def rows(command, *more):
    return json.loads(succeed(command, *more, "--format", "json").out)


def start(command, environment=(), **how):
    """Start a command line as a process of its own."""
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE} | how
    environment = os.environ | {"PYTHONPATH": str(ROOT)} | dict(environment)
    arguments = [sys.executable, "-m", "fpmsql", *shlex.split(command)]
    return subprocess.Popen(arguments, env=environment, **how)


def sql(statements, database="shop.duckdb"):
    with duckdb.connect(database) as con:
        return con.execute(statements).fetchall()


def enter_shop(folder, monkeypatch):
    monkeypatch.chdir(folder)
    sql(SHOP)


def files():
    return sorted(path.name for path in Path().iterdir())
