"""Frequent itemsets, association rules and sequential patterns, mined inside DuckDB."""

from .connection import connect, register
from .errors import MiningError

__all__ = ["MiningError", "connect", "register"]
