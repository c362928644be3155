"""A real `dbt run` of the profile and the model in the docs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

pytest.importorskip("dbt.adapters.duckdb")

ROOT = Path(__file__).parent.parent
SALES = "SELECT * FROM (VALUES (1, 'jam'), (1, 'tea'), (2, 'tea')) t(order_id, product)"


def test_a_model_selects_from_fpm_rules(tmp_path):
    manual = (ROOT / "docs/python.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(yaml|sql)\n(.*?)```", manual, re.DOTALL))
    (tmp_path / "models").mkdir()
    (tmp_path / "dbt_project.yml").write_text("name: shop\nprofile: shop\n")
    (tmp_path / "profiles.yml").write_text(blocks["yaml"])
    (tmp_path / "models/sales.sql").write_text(SALES)
    (tmp_path / "models/bought_together.sql").write_text(blocks["sql"])

    dbt = subprocess.run(
        [sys.executable, "-m", "dbt.cli.main", "run", "--no-send-anonymous-usage-stats"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT), "DO_NOT_TRACK": "1"},
        capture_output=True,
        text=True,
    )

    assert dbt.returncode == 0, dbt.stdout + dbt.stderr
    with duckdb.connect(tmp_path / "shop.duckdb") as con:
        found = con.execute("SELECT antecedent, consequent FROM bought_together").fetchall()
    assert found == [(["jam"], ["tea"])]
