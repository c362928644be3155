"""The commands, their arguments and their help."""

from typing import Annotated, Any

import typer

from .options import FILE, RESOURCES, Command, of_functions, taking

Database = Annotated[str, typer.Argument(metavar="DB")]
Source = Annotated[str, typer.Argument(metavar="FILE|DB")]
Table = Annotated[str, typer.Argument(metavar="TABLE")]
OptionalTable = Annotated[str | None, typer.Argument(metavar="TABLE")]

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
command = app.command(cls=Command)


@app.callback(invoke_without_command=True)
def fpmsql(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Frequent itemsets, association rules and sequential patterns, mined inside DuckDB.

    \b
    Examples:
      fpmsql demo shop.duckdb
      fpmsql rules orders.csv --tid order_id --item product --min-support 1%
    """
    if version:
        from importlib.metadata import version as version_of

        typer.echo(f"fpmsql {version_of('fpmsql')}")
    elif context.invoked_subcommand is None:
        typer.echo(context.get_help())


@command
def demo(database: Annotated[str, typer.Argument(metavar="DB")] = ":memory:") -> None:
    """Make a small shop and mine it.

    With DB, the shop's tables are kept there. Existing tables are never overwritten.

    \b
    Example:
      fpmsql demo shop.duckdb
    """
    from .demo import run_demo

    run_demo(database)


@command
@taking("tid", "item", "pos", *FILE, "replace", *RESOURCES)
def load(
    database: Database,
    file: Annotated[str, typer.Argument(metavar="FILE")],
    table: Annotated[str, typer.Option(metavar="NAME", help="The table to create.")],
    **given: Any,
) -> None:
    """Load a file into a table, whole or not at all.

    FILE is CSV, TSV, Parquet, JSON Lines, Excel, FIMI or SPMF, or a quoted glob. DB is created if
    need be. Every layout but `table` loads as the columns tid, item and pos.

    \b
    Example:
      fpmsql load shop.duckdb orders.csv --table lines --tid order_id --item product
    """
    from .files import run_load

    run_load(database, file, table, given)


@command
@taking(*of_functions("profile"), *FILE)
def profile(path: Source, table: OptionalTable = None, **given: Any) -> None:
    """Count the baskets and items of a file or table.

    \b
    Example:
      fpmsql profile shop.duckdb sales --tid order_id --item product
    """
    from .mining import run_function

    run_function("profile", path, table, given)


@command
@taking(*of_functions("itemsets"), *FILE, "cluster")
def itemsets(path: Source, table: OptionalTable = None, **given: Any) -> None:
    """Find the items that occur together.

    \b
    Examples:
      fpmsql itemsets shop.duckdb sales --tid order_id --item product --min-support 1%
      fpmsql itemsets baskets.dat --top-k 10 --min-size 2
    """
    from .mining import run_function

    run_function("itemsets", path, table, given)


@command
@taking(*of_functions("rules", "sequence_rules"), *FILE, "cluster")
def rules(path: Source, table: OptionalTable = None, **given: Any) -> None:
    """Find rules: baskets with these items also hold that one.

    With --pos they are sequence rules: these items, and later that one.

    \b
    Example:
      fpmsql rules shop.duckdb sales --tid order_id --item product \\
          --min-support 1% --min-confidence 50% --into bought_together
    """
    from .mining import run_function

    run_function("sequence_rules" if given["pos"] else "rules", path, table, given)


@command
@taking(*of_functions("sequences"), "steps", *FILE, "cluster")
def sequences(path: Source, table: OptionalTable = None, **given: Any) -> None:
    """Find the items that follow each other.

    \b
    Example:
      fpmsql sequences shop.duckdb clicks --sid session_id --item page --pos clicked_at \\
          --min-support 2% --max-gap '10 minutes' --ends-with checkout
    """
    from .mining import run_function

    run_function("basket_sequences" if given["steps"] else "sequences", path, table, given)


@command
@taking(*of_functions("recommend"))
def recommend(
    database: Database,
    rules: Annotated[str, typer.Argument(metavar="RULES")],
    table: Table,
    **given: Any,
) -> None:
    """Suggest items for each basket, from a table of rules.

    \b
    Example:
      fpmsql recommend shop.duckdb bought_together sales --tid order_id --item product -k 3
    """
    from .mining import run_function

    run_function("recommend", database, table, given, rules)


@command
def report(
    database: Database,
    table: Table,
    output: Annotated[
        str, typer.Option("-o", "--output", metavar="FILE", help="The HTML file to write.")
    ],
) -> None:
    """Draw a table of patterns as one HTML file that works offline.

    \b
    Example:
      fpmsql report shop.duckdb bought_together --output report.html
    """
    from .report import run_report

    run_report(database, table, output)


@command
@taking("show_sql", *RESOURCES)
def refresh(database: Database, table: Table, **given: Any) -> None:
    """Mine a table that --into saved again, from today's data.

    Nothing outside the database can be read or written, and only TABLE changes.

    \b
    Example:
      fpmsql refresh shop.duckdb bought_together
    """
    from .refresh import run_refresh

    run_refresh(database, table, given)


@command
@taking("format", "output", "max_rows", "read_only", *RESOURCES)
def sql(
    database: Database,
    query: Annotated[str | None, typer.Argument(metavar="QUERY")] = None,
    **given: Any,
) -> None:
    """Run SQL with the fpm functions at hand.

    Without QUERY it opens a prompt, or runs the script on standard input. DB may be :memory:.

    \b
    Example:
      fpmsql sql shop.duckdb "FROM fpm.itemsets(sales, order_id, product, top_k := 5)"
    """
    from .shell import run_sql

    run_sql(database, query, given)
