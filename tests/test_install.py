"""The package as others get it, and on machines unlike the one it was made on."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
# Of all that has kernels, this compiles fastest. It counts bits, as ECLAT does.
RECOUNT = """
import fpmsql
con = fpmsql.connect().execute("SET enable_progress_bar = false")
con.execute("CREATE TABLE t AS FROM range(700) a(tid), range(3) b(item)")
query = "WITH p AS (SELECT [0, 2] AS items) FROM fpm.recount(p, items, t, tid, item)"
print(fpmsql.__file__, con.execute(query).fetchall())
"""
ANSWER = "[([0, 2], 700, 1.0)]\n"


def start_python(code, folder, **environment):
    return subprocess.Popen(
        [sys.executable, "-c", code],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        text=True,
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A wheel, unpacked. It is built from a copy that lacks the links, as on Windows."""
    folder = tmp_path_factory.mktemp("wheel")
    skipped = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
    source = shutil.copytree(ROOT, folder / "source", symlinks=True, ignore=skipped)
    for link in ("data", "sql", "udfs"):
        (source / "fpmsql" / link).unlink()
    build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*build, "--wheel-dir", folder, source], check=True)
    [wheel] = folder.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(folder / "site")
    return folder / "site"


def sources(package):
    files = (
        Path(top, name) for top, _, names in os.walk(package, followlinks=True) for name in names
    )
    return {file.relative_to(package) for file in files if "__pycache__" not in file.parts}


def test_the_wheel_holds_every_source_file(installed):
    assert sources(installed / "fpmsql") == sources(ROOT / "fpmsql")


def test_no_writable_folder_and_a_plain_processor(installed):
    """A file in the place of each cache folder stops even root from writing there."""
    for folder in {file.parent for file in (installed / "fpmsql").rglob("*.py")}:
        shutil.rmtree(folder / "__pycache__", ignore_errors=True)
        (folder / "__pycache__").touch()
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], os.devnull)
    output, _ = start_python(RECOUNT, installed, NUMBA_CPU_NAME="generic", **nowhere).communicate()
    assert output == f"{installed / 'fpmsql' / '__init__.py'} {ANSWER}"
    command = "import sys, fpmsql.cli; sys.argv[1:] = 'sql', ':memory:', 'SELECT 7 AS a'"
    output, _ = start_python(f"{command}; fpmsql.cli.run()", installed, **nowhere).communicate()
    assert output == "a\n7\n"


def test_processes_that_start_at_once_on_a_cold_cache(tmp_path):
    for count in (3, 1):  # the last one finds what the others left
        processes = [
            start_python(RECOUNT, tmp_path, NUMBA_CACHE_DIR=str(tmp_path)) for _ in range(count)
        ]
        assert all(process.communicate()[0].endswith(ANSWER) for process in processes)
