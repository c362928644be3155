"""What shows only in a real process: imports, pipes, terminals, locks, signals and full disks."""

import contextlib
import os
import select
import signal
import time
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


def assert_ctrl_c_ends(process):
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == 130
    said = [line for line in process.stderr if not line.startswith(b"import time:")]
    assert b"".join(said).strip() == b"Interrupted."


def test_ctrl_c_ends_a_compilation(tmp_path):
    cold = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    with running(f"itemsets {SALES} --min-count 1", cold) as process:
        assert process.stderr.readline().startswith(b"Compiling")
        assert_ctrl_c_ends(process)


@pytest.mark.parametrize("module", [b"typer", b"duckdb"])
def test_ctrl_c_ends_the_imports(module):
    with running("sql :memory:", {"PYTHONPROFILEIMPORTTIME": "1"}) as process:
        next(line for line in process.stderr if module in line)
        assert_ctrl_c_ends(process)


def test_ctrl_c_ends_a_query_that_ignores_interrupts():
    script = "SELECT 1; SELECT levenshtein(repeat('a', 1000000), repeat('b', 1000000))"
    with running(f'sql :memory: "{script}"') as process:
        process.stdout.readline()
        time.sleep(0.5)  # for the one long call to begin
        assert_ctrl_c_ends(process)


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
    succeed("sql :memory: 'SELECT 1' --output next.csv")  # which sweeps up after the dead
    assert files() == ["next.csv", "p.csv", "p.parquet", "shop.duckdb"]


def test_the_draft_of_a_running_command_is_not_swept_up():
    Path(".fpmsql-notes").mkdir()
    with on_terminal(f"itemsets {ENDLESS} --output p.csv") as (_, terminal):
        terminal.wait_for("patterns so far")
        before = files()
        succeed("sql :memory: 'SELECT 1' --output next.csv")
        assert files() == sorted([*before, "next.csv"])
    assert len(before) == 3


def disk_full_at(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_failed_write_leaves_the_old_result(overwrite):
    command, is_whole = overwrite
    sql("DELETE FROM wide WHERE item >= 17")

    status, _, err = finish(command, preexec_fn=disk_full_at(20_000))
    assert (status, err.count("\n")) == (1, 1), err
    assert "too large" in err
    assert is_whole()


@pytest.fixture
def reload():
    """A load that would replace `sales` with far more than the database holds."""
    sql("COPY (SELECT range AS tid, hash(range) AS item FROM range(3_000_000)) TO 'big.parquet'")
    return "load shop.duckdb big.parquet --table sales --replace"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_a_load_stopped_while_it_writes_leaves_the_old_table(reload, how):
    old, size = sql("FROM sales"), Path("shop.duckdb").stat().st_size
    with running(f"{reload} --threads 1") as process:
        while Path("shop.duckdb").stat().st_size == size and process.poll() is None:
            time.sleep(0.001)
        process.send_signal(how)
        assert process.wait(PATIENCE) == (130 if how == signal.SIGINT else -how)
    assert sql("FROM sales") == old


def test_a_load_onto_a_full_disk_leaves_the_old_table(reload):
    old = sql("FROM sales")
    for command in (reload, reload.replace("shop", "new")):
        status, _, err = finish(command, preexec_fn=disk_full_at(5_000_000))
        assert (status, err.count("\n")) == (1, 1), err
        assert "too large" in err
    assert sql("FROM sales") == old
    assert files() == ["big.parquet", "shop.duckdb"]
