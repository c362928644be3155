"""`fpmsql demo`: makes the shop, and takes the tour."""

import shlex
import textwrap

import typer

from ..data.shop import create_shop
from ..data.tour import tour
from .database import MEMORY, open_or_create
from .output import Output, View


def run_demo(path: str) -> None:
    with open_or_create(path, {}) as database:
        with database.transaction():
            create_shop(database.con)
        for heading, remark, sql in tour(database.con):
            query = sql.replace("fpm.", f"{database.catalog}.")
            typer.secho(f"\n{heading}", bold=True)
            typer.echo(f"{remark}\n")
            typer.secho(textwrap.indent(query, "    ") + "\n", fg="cyan")
            Output("table").write(database.con, database.con.sql(query), View())
    if path == MEMORY:
        typer.echo("\nTo keep the shop and query it yourself: fpmsql demo shop.duckdb")
    else:
        typer.echo(f"\nTo query the shop yourself: fpmsql sql {shlex.quote(path)}")
