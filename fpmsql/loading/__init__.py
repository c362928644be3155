"""Reads files as people save them into DuckDB tables."""

from .loader import load
from .names import find_column
from .options import LAYOUTS, FileOptions, LoadReport

__all__ = ["LAYOUTS", "FileOptions", "LoadReport", "find_column", "load"]
