"""A dbt-duckdb plugin, which lets models select from the `fpm` functions."""

from typing import Any

import duckdb
from dbt.adapters.duckdb.plugins import BasePlugin

from .connection import register


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self._catalog = plugin_config.get("catalog", "fpm")

    def configure_connection(self, conn: duckdb.DuckDBPyConnection) -> None:
        register(conn, catalog=self._catalog)
