"""Every option that commands share, declared once, in the sections that help shows."""

import inspect
from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import groupby
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import typer
from typer.core import TyperCommand, TyperOption

from ..arguments import SIGNATURES

LAYOUTS = ("table", "baskets", "onehot", "attributes", "fimi", "spmf")
FORMATS = ("table", "csv", "json", "jsonl", "parquet", "fimi", "spmf")
ANY = "any"

Function = TypeVar("Function", bound=Callable[..., None])


class Option(NamedTuple):
    name: str
    flags: list[str]
    kind: Any
    settings: dict[str, Any]


class Command(TyperCommand):
    """A command whose help lists its options by section, as plain text."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, TyperOption)]
        for title, members in groupby(options, lambda option: option.rich_help_panel or "Options"):
            with formatter.section(title):
                formatter.write_dl([row for o in members if (row := o.get_help_record(ctx))])


def fraction(text: str) -> float:
    try:
        return float(Decimal(text[:-1]) / 100 if text.endswith("%") else Decimal(text))
    except ArithmeticError:
        raise typer.BadParameter(
            f"{text!r} is neither a fraction (0.01) nor a percentage (1%)"
        ) from None


def number_or_any(text: str) -> int | str:
    if not (text.isdecimal() or text.lower() == ANY):
        raise typer.BadParameter(f"{text!r} is neither a whole number nor {ANY!r}")
    return int(text) if text.isdecimal() else ANY


def option(flags: str, takes: str, help: str, kind: Any = None, **settings: Any) -> Option:
    """`takes` is the value's placeholder in help, and tells its type. An unused option is None.

    The option is named after its first long flag, unless a bare word follows the flags.
    """
    words = flags.split()
    first = next(word for word in words if word.startswith("--")).partition("/")[0]
    name = first[2:].replace("-", "_") if words[-1].startswith("-") else words.pop()
    kind = kind or {"": bool, "N": int, "NUMBER": float}.get(takes, str)
    usual: dict[str, Any] = {"metavar": takes or None, "help": help, "show_default": False}
    usual |= {"parser": fraction} if takes == "FRACTION" else {}
    return Option(name, words, kind, usual | settings)


def choice(flags: str, choices: Iterable[str], help: str, takes: str = "") -> Option:
    kind = Literal[*choices]  # type: ignore[valid-type]
    return option(flags, takes or "|".join(choices), help, kind, case_sensitive=False)


def repeated(flags: str, takes: str, help: str) -> Option:
    return option(flags, takes, f"{help} Repeat for several.", list[str])


def section(title: str, *options: Option) -> dict[str, inspect.Parameter]:
    return {
        name: inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[
                kind | None, typer.Option(*flags, rich_help_panel=title, **settings)
            ],
        )
        for name, flags, kind, settings in options
    }


INPUT = section(
    "Input",
    repeated("--tid --sid", "COL", "The column that identifies a basket or sequence."),
    option("--item", "COL", "The column of items, or of lists of items."),
    option("--pos", "COL", "The number, date or timestamp that orders a sequence."),
    repeated("--by segment", "COL", "Treat each value of this column as a segment of its own."),
    option("--weight", "COL", "How many identical baskets each one stands for."),
    option("--where", "CONDITION", "Use only the rows that meet this SQL condition."),
)
FILE = section(
    "Reading a file",
    choice("--layout", LAYOUTS, "How the file is arranged. Default: by its name, or by --tid."),
    option("--encoding", "NAME", "Such as cp1252. Default: UTF-8."),
    option("--delimiter", "CHAR", "The character between fields. Default: detected."),
    option("--date-format", "FORMAT", "How dates are written, such as %d/%m/%Y."),
    option("--sheet", "NAME", "The sheet of a workbook, if several hold data."),
    option("--skip", "N", "Lines to skip at the top."),
)
LIMITS = section(
    "Thresholds and limits",
    option("--min-support", "FRACTION", "Least share of the baskets: 0.01 or 1%."),
    option("--min-count", "N", "Least number of baskets."),
    option("--top-k", "N", "Only the N most frequent. Needs no threshold."),
    choice(
        "--target",
        ["all", "closed", "maximal", "generators"],
        "all (default), closed, maximal or, for itemsets, generators.",
        "KIND",
    ),
    option("--min-size", "N", "Fewest items in a pattern."),
    option("--max-size", "N", "Most items in a pattern."),
    repeated("--containing", "ITEM", "Only patterns that hold this item."),
    repeated("--excluding", "ITEM", "Ignore this item."),
    option("--max-patterns", "N", "Fail beyond this many rows. Default: 10000000."),
)
RULES = section(
    "Rules",
    option("--min-confidence", "FRACTION", "Least confidence: 0.5 or 50%."),
    option("--min-lift", "NUMBER", "Least lift."),
    option("--max-antecedent", "N", "Most items on the left."),
    option(
        "--max-consequent", "N|any", "Most items on the right. Default: 1.", parser=number_or_any
    ),
    repeated("--antecedent-in", "ITEM", "An item that the left side may hold."),
    repeated("--consequent-in", "ITEM", "An item that the right side may hold."),
)
SEQUENCES = section(
    "Sequences",
    option("--steps", "", "Mine sequences of sets, such as (bread, milk) then (jam)."),
    option("--min-gap", "GAP", "Least distance between matched events: 7 or '7 days'."),
    option("--max-gap", "GAP", "Greatest distance between matched events."),
    option("--max-span", "GAP", "Greatest distance from the first event to the last."),
    option("--max-skip", "N", "Most steps between matched events; 0 means adjacent."),
    option("--starts-with", "ITEM", "Only patterns that start with this item."),
    option("--ends-with", "ITEM", "Only patterns that end with this item."),
)
RECOMMENDATIONS = section(
    "Recommendations",
    option("-k --k", "N", "Items for each basket. Default: 5."),
    choice("--rank-by", ["confidence", "lift"], "What ranks the rules. Default: confidence."),
)
TUNING = section(
    "Tuning (the rows stay the same)",
    option("--algorithm", "NAME", "auto, apriori, and eclat for sets or prefixspan for sequences."),
    choice("--pairs", ["auto", "sql", "kernel"], "Where pairs are counted."),
    option("--routing", "NAME", "How the trie is searched, such as lookup_edge_oi."),
    choice("--pruning", ["intersection", "simple", "none"], "How the trie prunes candidates."),
    option("--caching/--no-caching", "", "Whether the trie merges equal transactions."),
)
OUTPUT = section(
    "Output",
    choice("--format", FORMATS, "Default: table on a terminal, csv in a pipe."),
    option("-o --output", "FILE", "Write a file, in the format that its name says."),
    option("--max-rows", "N", "Rows that a table shows. Default: 20.", min=1),
    option("--into", "TABLE", "Save the result as a table of the database."),
    option("--replace", "", "Overwrite the table if it exists."),
    option("--show-sql", "", "Print the SQL instead of running it."),
)
ACCESS = section(
    "Access", option("--read-only", "", "Refuse changes, and let others read meanwhile.")
)
CLUSTER = section(
    "Cluster",
    option(
        "--cluster", "ADDRESS", "Mine Parquet files on a Dask cluster: its scheduler, or local."
    ),
)
RESOURCES = section(
    "Resources",
    option("--threads", "N", "Default: one for each core.", min=1),
    option("--memory-limit", "SIZE", "Such as 4GB. Default: 80% of the machine's memory."),
)
ALL = (
    INPUT
    | FILE
    | LIMITS
    | RULES
    | SEQUENCES
    | RECOMMENDATIONS
    | TUNING
    | OUTPUT
    | ACCESS
    | CLUSTER
    | RESOURCES
)


def of_functions(*functions: str) -> set[str]:
    """The options of a command that calls one of these functions."""
    arguments = {name for function in functions for part in SIGNATURES[function] for name in part}
    return {*arguments, "where", *OUTPUT, *RESOURCES}


def taking(*names: str) -> Callable[[Function], Function]:
    """Give a command the shared options that are named. It receives them as `**given`."""

    def add(command: Function) -> Function:
        *own, _ = inspect.signature(command).parameters.values()
        parameters = [*own, *(shared for name, shared in ALL.items() if name in names)]
        command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in parameters}
        return command

    return add
