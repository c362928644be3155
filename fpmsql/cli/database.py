"""Opens the user's database with the `fpm` functions at hand, and finds its tables."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import duckdb

from ..calls import TableName, qualified
from ..connection import read_sql, register
from ..errors import MiningError
from ..quoting import identifier, literal
from ..temporary import temporary_folder
from . import interrupts
from .atomic import whole_file
from .messages import describe, note, require_utf8

MEMORY = ":memory:"
SPARE_CATALOG = "fpm_functions"
RESERVED_NAMES = ("fpm", SPARE_CATALOG, "main", "memory", "system", "temp")
LOG_ENDINGS = (".wal", ".wal.checkpoint", ".wal.recovery")

Given = Mapping[str, Any]  # a command's options, by name
Mode = Literal["read", "write", "create"]


class Table(NamedTuple):
    name: TableName
    comment: str | None

    def __str__(self) -> str:
        return ".".join(self.name[-2:])


@dataclass(frozen=True)
class Database:
    con: duckdb.DuckDBPyConnection
    path: str
    catalog: str  # where the functions are

    @property
    def alias(self) -> str:
        return _alias(self.path)

    def tables(self) -> list[Table]:
        return [
            Table([name] if schema == "main" else self.unmistakable([schema, name]), comment)
            for schema, name, comment in self.con.execute(read_sql("cli_tables")).fetchall()
        ]

    def lookup(self, text: str) -> Table | None:
        """The table called `name` or `schema.name`: as it is spelled, else in any letter case."""
        tables = self.tables()
        spellings = (text.lower(), text.lower().removeprefix("main."))
        exact = [table for table in tables if str(table) == text]
        return next(iter(exact or (t for t in tables if str(t).lower() in spellings)), None)

    def find(self, text: str) -> Table:
        if table := self.lookup(text):
            return table
        known = ", ".join(map(str, self.tables())) or "none"
        raise MiningError(f"there is no table called {text!r}: the database has {known}")

    def new_name(self, text: str) -> TableName:
        """A dot belongs to the name, unless what precedes it is a schema."""
        schema, _, name = text.partition(".")
        schemas = self.con.execute(
            "SELECT lower(schema_name) FROM duckdb_schemas() "
            "WHERE database_name = current_database()"
        ).fetchall()
        return self.unmistakable(
            [schema, name] if name and (schema.lower(),) in schemas else [text]
        )

    def unmistakable(self, name: TableName) -> TableName:
        """With the database's name in front, if DuckDB could take the schema for a database."""
        if len(name) == 2 and name[0].lower() in (self.alias.lower(), self.catalog, "memory"):
            return [self.alias, *name]
        return name

    def allow_writing(self) -> None:
        """Open a database again that was opened for reading. Temporary tables stay."""
        self.con.execute(f"USE memory.main; DETACH {identifier(self.alias)}")
        _attach(self.con, self.path, "write")
        self.use("main")

    def use(self, schema: str) -> None:
        self.con.execute(f"USE {qualified([self.alias, schema])}")

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        self.con.begin()
        try:
            yield
        except BaseException:
            with contextlib.suppress(duckdb.Error):  # the first error is the one to report
                self.con.rollback()
            raise
        self.con.commit()


@contextlib.contextmanager
def open_database(path: str, mode: Mode, given: Given, sealed: bool = False) -> Iterator[Database]:
    """A `sealed` connection can reach no other file, no network and no extension."""
    if mode != "create" and path != MEMORY and not Path(path).exists():
        raise MiningError(f"there is no database at {path}")
    config = {name: given[name] for name in ("threads", "memory_limit") if given.get(name)}
    with (
        temporary_folder() as spill,
        _connect(config | {"temp_directory": str(spill)}) as con,
        interrupts.calling(con.interrupt),
    ):
        con.execute("SET enable_progress_bar = false; SET python_enable_replacements = false")
        if path != MEMORY:
            _attach(con, path, mode)
        if sealed:
            _seal(con, path)
        # Registering comes first: after USE, the database's macros could stand in for functions.
        database = Database(con, path, _register(con))
        database.use("main")
        yield database


@contextlib.contextmanager
def open_or_create(path: str, given: Given) -> Iterator[Database]:
    """A new database takes its name only once it is filled, so a failure leaves nothing behind."""
    if path == MEMORY or Path(path).exists():
        with open_database(path, "write", given) as database:
            yield database
    else:
        _absolute(path)  # refuses a name that could not be opened later
        with whole_file(path) as draft, open_database(str(draft), "create", given) as database:
            yield database
            database.con.execute("CHECKPOINT")  # the log would not move with the file


def _connect(config: dict[str, Any]) -> duckdb.DuckDBPyConnection:
    try:
        return duckdb.connect(config=config)
    except duckdb.Error as error:
        raise MiningError(f"--memory-limit takes a size such as 4GB: {describe(error)}") from None


def _attach(con: duckdb.DuckDBPyConnection, path: str, mode: Mode) -> None:
    """Attaching lets the file be called fpm.duckdb, and never takes a CSV file for a database."""
    alias = identifier(_alias(path))
    access = "READ_ONLY" if mode == "read" else "READ_WRITE"
    try:
        con.execute(f"ATTACH {literal(_absolute(path))} AS {alias} (TYPE duckdb, {access})")
    except duckdb.IOException as error:
        if "Could not set lock" in str(error):
            raise MiningError(f"{path} is locked: close it in the other program first") from None
        if "not a valid DuckDB" in str(error):
            raise MiningError(f"{path} is not a DuckDB database") from None
        raise


def _alias(path: str) -> str:
    if path == MEMORY:
        return "memory"
    name = Path(path).name.lstrip(".").partition(".")[0]
    return f"{name}_db" if name.lower() in ("", *RESERVED_NAMES) else name


def _absolute(path: str) -> str:
    absolute = Path(path).absolute()
    if "\\" in absolute.as_posix():  # DuckDB would open another file
        raise MiningError(f"DuckDB takes the backslash in {absolute} for a slash: rename it")
    require_utf8(str(absolute))
    return str(absolute)


def _seal(con: duckdb.DuckDBPyConnection, path: str) -> None:
    file = str(Path(path).resolve())
    before, mark, after = file.partition("?")  # DuckDB puts the log's ending before a ?
    own = [file, *(f"{before}{ending}{mark}{after}" for ending in LOG_ENDINGS)]
    con.execute(f"SET allowed_paths = [{', '.join(map(literal, own))}]")
    con.execute("SET enable_external_access = false; SET lock_configuration = true")


def _register(con: duckdb.DuckDBPyConnection) -> str:
    try:
        register(con)
    except MiningError:
        register(con, catalog=SPARE_CATALOG)
        note(f"This database has a schema called fpm, so the functions are in {SPARE_CATALOG}.")
        return SPARE_CATALOG
    return "fpm"
