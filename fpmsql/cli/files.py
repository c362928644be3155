"""Brings files in: for `fpmsql load`, and for the commands that mine a FILE."""

from dataclasses import fields
from pathlib import Path

from ..calls import TableName
from ..errors import MiningError
from ..loading import FileOptions, LoadReport, load
from ..loading.files import DEFAULT_LAYOUTS, extension
from .database import Database, Given, open_or_create
from .messages import counted, note
from .terminal import progress

FILE_TABLE = "file"


def run_load(path: str, file: str, table: str, given: Given) -> None:
    if not (given["layout"] or given["tid"]):
        given = {**given, "layout": DEFAULT_LAYOUTS.get(extension(Path(file)), "table")}
    with open_or_create(path, given) as database:
        report = _load(database, file, table, given, replace=bool(given["replace"]))
    sizes = {"row": report.rows, "basket": report.baskets, "item": report.items}
    known = [counted(size, noun) for noun, size in sizes.items() if size is not None]
    note(f"Loaded {table}: {', '.join(known)}.")


def load_for_mining(database: Database, file: str, given: Given) -> tuple[TableName, Given]:
    """A temporary table of the file, and the options as they apply to that table."""
    if _is_database(Path(file)):
        raise MiningError(f"{file} is a database: name one of its tables after it")
    report = _load(database, file, FILE_TABLE, given, temporary=True)
    if report.layout in ("onehot", "attributes"):  # the file's id column has become tid
        given = {**given, "tid": ["tid"]}
    return [FILE_TABLE], given


def _load(database: Database, file: str, table: str, given: Given, **how: bool) -> LoadReport:
    settings = {field.name: given.get(field.name) for field in fields(FileOptions)}
    settings["tid"] = next(iter(given["tid"] or ()), None)
    with progress("Loading"):
        report = load(database.con, file, table, FileOptions(**settings), **how)
    for remark in report.notes:
        note(remark)
    if report.skipped_rows:
        note(f"Skipped {counted(report.skipped_rows, 'row')} of the file that held no data.")
    return report


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(12)[8:] == b"DUCK"
