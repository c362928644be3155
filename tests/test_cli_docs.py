"""Every command and option is documented, and every example runs."""

import re
from importlib.util import find_spec

import pytest
from cli_support import ROOT, succeed
from typer.core import TyperOption
from typer.main import get_group

from fpmsql.cli.commands import app

fpmsql = get_group(app)
MANUAL = (ROOT / "docs/command-line.md").read_text("utf-8")


def examples(text):
    return re.findall(r"^ *fpmsql (.*)", text.replace("\\\n", " "), re.MULTILINE)


def run_all(commands):
    for command in commands:
        if find_spec("plotly") or not command.startswith("report"):
            assert "No patterns" not in succeed(command).err, command


@pytest.mark.parametrize("name", fpmsql.commands)
def test_a_command_is_documented(name):
    assert f"| `fpmsql {name} " in MANUAL
    assert any(example.startswith(name) for example in examples(succeed(f"{name} --help").out))
    for option in fpmsql.commands[name].params:
        if isinstance(option, TyperOption):
            assert option.help
            for flag in option.opts + option.secondary_opts:
                assert re.search(f"`{flag}[` ]", MANUAL), flag


def test_the_examples_of_the_manual_and_of_help_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_all(examples(MANUAL))
    (tmp_path / "baskets.dat").write_text("1 2\n1 2 3\n")
    succeed("sql shop.duckdb 'DROP TABLE lines; DROP TABLE bought_together'")
    commands = [command for name, command in fpmsql.commands.items() if name != "demo"]
    run_all(example for command in commands for example in examples(command.help))
