"""What only a person sees: the table of top rows, and the progress bar."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal

import duckdb

from .. import jobs
from .messages import counted, printable

MAX_DECIMALS = 4
QUIET_SECONDS = 0.5  # quicker work shows no progress bar


def show_table(rows: duckdb.DuckDBPyRelation, total: int) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # Dates and the like are spelled by DuckDB, whose range and time zones Python lacks.
    cells = [
        f"#{n}::VARCHAR" if "TIME" in str(kind) or str(kind) in ("DATE", "INTERVAL") else f"#{n}"
        for n, kind in enumerate(rows.types, 1)
    ]
    values = rows.project(", ".join(cells)).fetchall()
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    columns = []
    for n, name in enumerate(rows.columns):
        column = [row[n] for row in values]
        is_number = any(isinstance(value, int | float | Decimal) for value in column)
        heading = Text(printable(name))
        table.add_column(heading, justify="right" if is_number else "left", overflow="fold")
        columns.append(_texts(column))
    for row in zip(*columns, strict=True):
        table.add_row(*(Text("\n".join(map(printable, cell.split("\n")))) for cell in row))
    console = Console()
    console.print(table)
    if hidden := total - len(values):
        footer = f"{counted(hidden, 'more row')} of {total:,}: use --max-rows, --output or a pipe."
        console.print(Text(footer, "dim"))


def _texts(column: list[object]) -> list[str]:
    """A column's floats line up, with no more decimals than they need."""
    floats = [value for value in column if isinstance(value, float)]
    exact = (n for n in range(1, MAX_DECIMALS) if all(round(x, n) == x for x in floats))
    decimals = next(exact, MAX_DECIMALS)
    return [_float(x, decimals) if isinstance(x, float) else _text(x) for x in column]


def _float(value: float, decimals: int) -> str:
    return f"{value:.{decimals}f}" if value == 0 or 1e-3 <= abs(value) < 1e15 else f"{value:.3g}"


def _text(value: object) -> str:
    match value:
        case None:
            return "NULL"
        case list() | tuple():
            return f"[{', '.join(map(_element, value))}]"
        case dict():
            return f"({', '.join(f'{key}: {_element(part)}' for key, part in value.items())})"
    return str(value)


def _element(value: object) -> str:
    return f'"{value}"' if isinstance(value, str) and "," in value else _text(value)


@contextmanager
def progress(activity: str) -> Iterator[None]:
    """On a terminal, show that long work goes on, and how many patterns it has found."""
    if not sys.stderr.isatty():
        yield
        return
    done = threading.Event()
    thread = threading.Thread(target=_show_progress, args=[activity, done], daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _show_progress(activity: str, done: threading.Event) -> None:
    if done.wait(QUIET_SECONDS):
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    with Progress(
        activity,
        BarColumn(20),  # it pulses: a search cannot know how much is left
        TimeElapsedColumn(),
        "{task.description}",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=None)
        while not done.wait(0.1):
            if found := jobs.rows_found():
                bar.update(task, description=f"{counted(found, 'pattern')} so far")
