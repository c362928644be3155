"""The commands that call an `fpm` function: from their options to a call, and on to its output."""

import threading
from contextlib import ExitStack
from functools import partial
from importlib import import_module

import duckdb

from ..arguments import SIGNATURES
from ..calls import Call, TableName, qualified, view_parquet
from ..errors import MiningError, needing_extra
from ..loading import find_column
from . import interrupts, options
from .advice import count_skipped_rows, explain_nothing, note_skipped_rows
from .atomic import refuse_overwriting
from .database import MEMORY, Database, Given, Mode, Table, open_database
from .files import load_for_mining
from .messages import counted, flag, note, show_sql, speaking_of_flags
from .output import Output, View
from .saved import save
from .terminal import progress

FUNCTION_OPTIONS = frozenset().union(*(signature.options for signature in SIGNATURES.values()))
RULE_ORDER = "count DESC, confidence DESC, antecedent ASC, consequent ASC"
RULE_DETAILS = ("antecedent_count", "consequent_count", "total", "leverage", "conviction")
VIEWS = {
    "itemsets": View("count DESC, size ASC, items ASC"),
    "sequences": View("count DESC, size ASC, items ASC", is_ordered=True),
    "basket_sequences": View("count DESC, size ASC, steps ASC", is_ordered=True),
    "rules": View(RULE_ORDER, RULE_DETAILS),
    "sequence_rules": View(RULE_ORDER, RULE_DETAILS, is_ordered=True),
    "recommend": View("tid ASC, rank ASC"),
    "profile": View(),
}


def run_function(
    function: str, path: str, table: str | None, given: Given, rules: str | None = None
) -> None:
    """Call a function on a table of the database at `path` or, with no table, on that file."""
    _check_usage(function, table, given)
    refuse_overwriting(path, given["output"])
    output = Output.chosen(given)
    mode: Mode = "write" if given["into"] and not given["show_sql"] else "read"
    if function != "profile" and not given["show_sql"]:  # numba loads while DuckDB reads the input
        threading.Thread(target=import_module, args=["fpmsql.mining.dispatch"], daemon=True).start()
    with open_database(MEMORY if table is None else path, mode, given) as database:
        if given.get("cluster"):
            source = view_parquet(database.con, path)
        elif table is None:
            source, given = load_for_mining(database, path, given)
        else:
            source = database.find(table).name
        call = Call(
            function,
            source,
            _columns(database, function, source, given),
            _options(given),
            given["where"],
            None if rules is None else database.find(rules).name,
        )
        if given["show_sql"]:
            show_sql(call.sql(database.catalog))
        elif given.get("cluster"):
            rows = _on_cluster(database, call, path, given)
            if not _deliver(database, call, rows, output, given):
                note("No patterns.")
        else:
            with speaking_of_flags():
                note_skipped_rows(call, count_skipped_rows(database, call))
                rows = call.run(database.con, database.catalog)
                if not _deliver(database, call, rows, output, given):
                    note(explain_nothing(database, call))


def _on_cluster(database: Database, call: Call, path: str, given: Given) -> duckdb.DuckDBPyRelation:
    with needing_extra("cluster"):
        from ..cluster import cluster_at, mine_on_cluster

    [(memory,)] = database.con.execute(
        "SELECT parse_formatted_bytes(current_setting('memory_limit'))"
    ).fetchall()
    with ExitStack() as stack:
        with interrupts.deafening_children():  # or each local worker prints a traceback
            client = stack.enter_context(cluster_at(given["cluster"], given["threads"], memory))
        with speaking_of_flags(), progress("Working"):
            noting = partial(note_skipped_rows, call)
            return mine_on_cluster(database.con, client, path, call, database.catalog, noting)


def _check_usage(function: str, table: str | None, given: Given) -> None:
    if strays := _options(given).keys() - SIGNATURES[function].options:
        reason = "needs --pos" if function == "rules" else "does not go with --steps"
        raise MiningError(f"{flag(min(strays))} {reason}")
    if given["replace"] and not given["into"]:
        raise MiningError("--replace needs --into TABLE")
    if table is None and given["into"]:
        raise MiningError("--into needs a database: `fpmsql load` the file first, or use --output")
    for_files = [name for name in options.FILE if given.get(name) is not None]
    if given.get("cluster") and (table is not None or for_files):
        raise MiningError("--cluster takes a Parquet FILE or a quoted glob, as it is")
    if table is not None and for_files:
        raise MiningError(f"{flag(for_files[0])} is for reading a FILE, not a table of a database")


def _options(given: Given) -> dict[str, object]:
    return {
        name: None if name == "max_consequent" and given[name] == options.ANY else given[name]
        for name in options.ALL
        if name in FUNCTION_OPTIONS and given.get(name) not in (None, ())
    }


def _columns(
    database: Database, function: str, source: TableName, given: Given
) -> dict[str, list[str]]:
    """The column for each role. Loaded layouts need no naming: theirs are tid, item and pos."""
    available = database.con.sql(f"FROM {qualified(source)}").columns
    required, optional, _ = SIGNATURES[function]
    columns = {}
    for role in (*required, *optional):
        names = [given[role]] if isinstance(given[role], str) else given[role]
        if names:
            columns[role] = [find_column(available, name) for name in names]
        elif role in required:
            usual = ("tid", "sid") if role == "tid" else (role,)
            columns[role] = [name for name in available if name.lower() in usual][:1]
            if not columns[role]:
                raise MiningError(f"give {flag(role)} COL: the columns are {', '.join(available)}")
    return columns


def _deliver(
    database: Database, call: Call, rows: duckdb.DuckDBPyRelation, output: Output, given: Given
) -> int:
    """Send the call's rows wherever they were asked for, and return how many there were."""
    target = _target(database, call, given) if given["into"] else None
    if target:
        with progress("Working"):
            count = save(database, target, rows, call, bool(given["replace"]))
        note(f"Saved {counted(count, 'row')} as {Table(target, None)}.")
        if not (given["output"] or given["format"] or given["max_rows"]):
            return count
        rows = database.con.sql(f"FROM {qualified(target)}")
    view = VIEWS[call.function]
    if "segment" in rows.columns and view.order:  # every segment's best rows, not one's only
        rank = f"row_number() OVER (PARTITION BY segment ORDER BY {view.order})"
        view = view._replace(order=f"{rank} ASC, segment ASC")
    if given.get("top_k") and view.order:
        rows = rows.order(view.order)
    return output.write(database.con, rows, view)


def _target(database: Database, call: Call, given: Given) -> TableName:
    existing = database.lookup(given["into"])
    if existing is None:
        return database.new_name(given["into"])
    if existing.name in (call.table, call.rules):
        raise MiningError(f"--into would overwrite {existing}, which is the input")
    if not given["replace"]:
        raise MiningError(f"the table {existing} exists already: add --replace to overwrite it")
    return existing.name
