"""What shows only in a real process: imports, pipes, terminals, locks, signals and full disks."""

import contextlib
import os
import select
import signal
from pathlib import Path

import duckdb
import pytest
from cli_support import ENDLESS, SALES, enter_shop, files, sql, start, succeed

pty = pytest.importorskip("pty")
resource = pytest.importorskip("resource")

PATIENCE = 120  # seconds; only a hang takes this long


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    enter_shop(tmp_path, monkeypatch)


@contextlib.contextmanager
def running(command, environment=(), **how):
    with start(command, environment, **how) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(command, environment=(), typed=b"", **how):
    with running(command, environment, **how) as process:
        out, err = process.communicate(typed, PATIENCE)
        return process.returncode, out.decode(), err.decode()


class Terminal:
    def __init__(self, keyboard):
        self.keyboard = keyboard

    def type(self, keys):
        os.write(self.keyboard, keys.encode())

    def wait_for(self, text):
        shown = b""
        while text.encode() not in shown:
            assert select.select([self.keyboard], [], [], PATIENCE)[0], shown
            shown += os.read(self.keyboard, 1)
        return shown.decode()


@contextlib.contextmanager
def on_terminal(command, environment=()):
    ours, theirs = pty.openpty()
    settings = {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "XDG_CONFIG_HOME": str(Path.cwd())}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with running(command, settings | dict(environment), **streams) as process:
        os.close(theirs)
        yield process, Terminal(ours)
    os.close(ours)


def imports(command):
    status, _, err = finish(command, {"PYTHONPROFILEIMPORTTIME": "1"})
    assert status == 0
    return {line.rpartition("|")[2].strip() for line in err.splitlines()}


def test_help_imports_nothing_heavy():
    assert imports("rules --help") & {"typer", "duckdb", "numba", "numpy", "pyarrow"} == {"typer"}


def test_mining_a_file_does_not_import_pandas():
    Path("o.csv").write_text("tid,item\n1,tea\n1,jam\n")
    assert imports("rules o.csv --tid tid --min-count 1") & {"numba", "pandas"} == {"numba"}


def test_completion():
    words = {"COMP_WORDS": "fpmsql rules --min-l", "COMP_CWORD": "2"}
    assert "--min-lift" in finish("", words | {"_FPMSQL_COMPLETE": "complete_bash"})[1]


def test_a_locked_database_gets_one_line_but_readers_share():
    with duckdb.connect("shop.duckdb"):
        status, _, err = finish(f"profile {SALES}")
    assert (status, err.count("\n")) == (1, 1)
    assert "shop.duckdb is locked" in err
    with duckdb.connect("shop.duckdb", read_only=True):
        assert finish(f"profile {SALES}")[0] == finish("sql shop.duckdb 'FROM sales'")[0] == 0


def test_rows_stream_and_a_closed_pipe_is_silent():
    succeed(f"itemsets {SALES} --min-count 1")  # compile now, or there would be a note
    with running(f"itemsets {ENDLESS}") as process:
        assert process.stdout.readline() == b"items,size,count,support\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_script_on_standard_input():
    script = b"CREATE TABLE t AS SELECT ';' AS a;\nFROM t"
    assert finish("sql shop.duckdb", typed=script) == (0, "a\n;\n", "")


def test_the_prompt():
    with on_terminal("sql shop.duckdb") as (process, terminal):
        for keys, answer in [
            ("FROM nowhere;\r", "Error: Table with name nowhere"),
            ("SELECT upper('é;\r') AS a,\r6 * 700 AS b; -- done\r", "4200"),
        ]:
            terminal.wait_for("fpm>")
            terminal.type(keys)
            terminal.wait_for(answer)
        terminal.wait_for("fpm>")
        terminal.type("FROM fpm.itemsets(wide, tid, item, min_count := 1, max_patterns := 1e15);\r")
        terminal.wait_for("so far")
        process.send_signal(signal.SIGINT)
        terminal.wait_for("Interrupted.")
        terminal.wait_for("fpm>")
        terminal.type("SELECT 11 * 101;\r")
        terminal.wait_for("1111")
        terminal.wait_for("fpm>")
        terminal.type("\x04")
        assert process.wait(PATIENCE) == 0
    assert "6 * 700" in Path("fpmsql/history").read_text("utf-8")


def test_ctrl_c_ends_a_compilation(tmp_path):
    cold = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    with running(f"itemsets {SALES} --min-count 1", cold) as process:
        assert process.stderr.readline().startswith(b"Compiling")
        process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=PATIENCE)
        assert (process.returncode, out, err.strip()) == (130, b"", b"Interrupted.")


@pytest.fixture(params=["--into p --replace", "--output p.csv", "--output p.parquet", "refresh"])
def overwrite(request):
    """An endless command that would overwrite something, and a check that it has not."""
    sql("CREATE TABLE all_items AS FROM wide; DELETE FROM wide WHERE item > 0")
    succeed(f"itemsets {ENDLESS} --into p")
    sql("INSERT INTO wide FROM all_items")
    for name in ("p.csv", "p.parquet"):
        Path(name).write_text("old")

    def is_whole():
        kept = Path("p.csv").read_text(), Path("p.parquet").read_text(), sql("FROM p")
        return kept == ("old", "old", [([0], 1, 1, 1.0)])

    is_refresh = request.param == "refresh"
    return (
        "refresh shop.duckdb p" if is_refresh else f"itemsets {ENDLESS} {request.param}",
        is_whole,
    )


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_leaves_the_old_result(overwrite, how, tmp_path):
    command, is_whole = overwrite
    with on_terminal(command, {"TMPDIR": str(tmp_path)}) as (process, terminal):
        terminal.wait_for("patterns so far")
        process.send_signal(how)
        assert process.wait(PATIENCE) == (130 if how == signal.SIGINT else -how)
    assert is_whole()
    if how == signal.SIGINT:
        assert files() == ["p.csv", "p.parquet", "shop.duckdb"]


def test_a_failed_write_leaves_the_old_result(overwrite):
    command, is_whole = overwrite
    sql("DELETE FROM wide WHERE item >= 17")

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    status, _, err = finish(command, preexec_fn=fill_the_disk)
    assert (status, err.count("\n")) == (1, 1), err
    assert "too large" in err
    assert is_whole()
