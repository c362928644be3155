"""`fpmsql report`."""

from ..errors import MiningError
from ..report import render_report
from .atomic import refuse_overwriting, whole_file
from .database import Table, open_database
from .messages import note
from .saved import saved_call
from .terminal import progress


def run_report(path: str, name: str, output: str) -> None:
    refuse_overwriting(path, output)
    with open_database(path, "read", {}) as database, whole_file(output) as draft:
        table = database.find(name)
        if len(table.name) > 1:
            database.use(table.name[-2])
        with progress("Drawing"):
            page = render_report(database.con, table.name[-1], _parameters(table))
        draft.write_text(page, "utf-8")
    note(f"Wrote {output}.")


def _parameters(table: Table) -> dict[str, object] | None:
    try:
        call = saved_call(table)
    except MiningError:  # a table made in SQL has no record of its call
        return None
    return {
        "function": call.function,
        "table": ".".join(call.table),
        **{role: ", ".join(names) for role, names in call.columns.items()},
        **({"where": call.where} if call.where else {}),
        **call.options,
    }
