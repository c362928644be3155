"""The commands, their arguments and their help."""

from typing import Any

import click
from click.shell_completion import get_completion_class

from .options import FILE, RESOURCES, Command, of_functions, taking

PATH = click.Path(readable=False)  # completes as a path; the commands say what is wrong with one
database_argument = click.argument("database", metavar="DB", type=PATH)
source_argument = click.argument("path", metavar="FILE | DB", type=PATH)
table_argument = click.argument("table", metavar="TABLE", required=False)


class Group(click.Group):
    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="fpmsql")
def fpmsql() -> None:
    """Frequent itemsets, association rules and sequential patterns, mined inside DuckDB.

    \b
    Examples:
      fpmsql demo shop.duckdb
      fpmsql rules orders.csv --tid order_id --item product --min-support 1%
    """


@fpmsql.command()
@click.argument("database", metavar="[DB]", type=PATH, default=":memory:")
def demo(database: str) -> None:
    """Make a small shop and mine it.

    With DB, the shop's tables are kept there. Existing tables are never overwritten.

    \b
    Example:
      fpmsql demo shop.duckdb
    """
    from .demo import run_demo

    run_demo(database)


@taking("tid", "item", "pos", *FILE, "replace", *RESOURCES)
@fpmsql.command()
@database_argument
@click.argument("file", type=PATH)
@click.option("--table", metavar="NAME", required=True, help="The table to create.")
def load(database: str, file: str, table: str, **given: Any) -> None:
    """Load a file into a table, whole or not at all.

    FILE is CSV, TSV, Parquet, JSON Lines, Excel, FIMI or SPMF, or a quoted glob. DB is created if
    need be. Every layout but `table` loads as the columns tid, item and pos.

    \b
    Example:
      fpmsql load shop.duckdb orders.csv --table lines --tid order_id --item product
    """
    from .files import run_load

    run_load(database, file, table, given)


@taking(*of_functions("profile"), *FILE)
@fpmsql.command()
@source_argument
@table_argument
def profile(path: str, table: str | None, **given: Any) -> None:
    """Count the baskets and items of a file or table.

    \b
    Example:
      fpmsql profile shop.duckdb sales --tid order_id --item product
    """
    from .mining import run_function

    run_function("profile", path, table, given)


@taking(*of_functions("itemsets"), *FILE)
@fpmsql.command()
@source_argument
@table_argument
def itemsets(path: str, table: str | None, **given: Any) -> None:
    """Find the items that occur together.

    \b
    Examples:
      fpmsql itemsets shop.duckdb sales --tid order_id --item product --min-support 1%
      fpmsql itemsets baskets.dat --top-k 10 --min-size 2
    """
    from .mining import run_function

    run_function("itemsets", path, table, given)


@taking(*of_functions("rules", "sequence_rules"), *FILE)
@fpmsql.command()
@source_argument
@table_argument
def rules(path: str, table: str | None, **given: Any) -> None:
    """Find rules: baskets with these items also hold that one.

    With --pos they are sequence rules: these items, and later that one.

    \b
    Example:
      fpmsql rules shop.duckdb sales --tid order_id --item product \\
          --min-support 1% --min-confidence 50% --into bought_together
    """
    from .mining import run_function

    run_function("sequence_rules" if given["pos"] else "rules", path, table, given)


@taking(*of_functions("sequences"), "steps", *FILE)
@fpmsql.command()
@source_argument
@table_argument
def sequences(path: str, table: str | None, steps: bool | None, **given: Any) -> None:
    """Find the items that follow each other.

    \b
    Example:
      fpmsql sequences shop.duckdb clicks --sid session_id --item page --pos clicked_at \\
          --min-support 2% --max-gap '10 minutes' --ends-with checkout
    """
    from .mining import run_function

    run_function("basket_sequences" if steps else "sequences", path, table, given)


@taking(*of_functions("recommend"))
@fpmsql.command()
@database_argument
@click.argument("rules")
@click.argument("table")
def recommend(database: str, rules: str, table: str, **given: Any) -> None:
    """Suggest items for each basket, from a table of rules.

    \b
    Example:
      fpmsql recommend shop.duckdb bought_together sales --tid order_id --item product -k 3
    """
    from .mining import run_function

    run_function("recommend", database, table, given, rules)


@fpmsql.command()
@database_argument
@click.argument("table")
@click.option(
    "-o", "--output", metavar="FILE", type=PATH, required=True, help="The HTML file to write."
)
def report(database: str, table: str, output: str) -> None:
    """Draw a table of patterns as one HTML file that works offline.

    \b
    Example:
      fpmsql report shop.duckdb bought_together --output report.html
    """
    from .report import run_report

    run_report(database, table, output)


@taking("show_sql", *RESOURCES)
@fpmsql.command()
@database_argument
@click.argument("table")
def refresh(database: str, table: str, **given: Any) -> None:
    """Mine a table that --into saved again, from today's data.

    Nothing outside the database can be read or written, and only TABLE changes.

    \b
    Example:
      fpmsql refresh shop.duckdb bought_together
    """
    from .refresh import run_refresh

    run_refresh(database, table, given)


@taking("format", "output", "max_rows", *RESOURCES)
@fpmsql.command()
@database_argument
@click.argument("query", required=False)
@click.option("--read-only", is_flag=True, help="Refuse changes, and let others read meanwhile.")
def sql(database: str, query: str | None, **given: Any) -> None:
    """Run SQL with the fpm functions at hand.

    Without QUERY it opens a prompt, or runs the script on standard input. DB may be :memory:.

    \b
    Example:
      fpmsql sql shop.duckdb "FROM fpm.itemsets(sales, order_id, product, top_k := 5)"
    """
    from .shell import run_sql

    run_sql(database, query, given)


@fpmsql.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that makes Tab complete commands and options.

    Source it from your shell's start-up file.

    \b
    Example:
      fpmsql completion bash
    """
    completer = get_completion_class(shell)
    assert completer is not None
    click.echo(completer(fpmsql, {}, "fpmsql", "_FPMSQL_COMPLETE").source())
