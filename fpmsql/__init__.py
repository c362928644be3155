"""Frequent itemsets, association rules and sequential patterns, mined inside DuckDB."""

from importlib import import_module
from typing import TYPE_CHECKING

from .errors import MiningError

__all__ = ["MiningError", "connect", "itemsets", "register", "rules", "sequences"]

if TYPE_CHECKING:
    from .api import itemsets, rules, sequences
    from .connection import connect, register
else:

    def __getattr__(name: str) -> object:
        """Exports load on first use, so that `fpmsql --help` does not wait for DuckDB."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = ".connection" if name in ("connect", "register") else ".api"
        return getattr(import_module(module, __name__), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
