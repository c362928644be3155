"""Finds the files that a path stands for, and tells their format and layout by name."""

import glob
import os
from pathlib import Path

from ..errors import MiningError
from ..quoting import literal
from .options import LAYOUTS, FileOptions

FORMATS = {
    **dict.fromkeys((".parquet", ".pq"), "Parquet"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "JSON"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "Excel"),
}
DEFAULT_LAYOUTS = {".dat": "fimi", ".seq": "fimi", ".spmf": "spmf"}


def find_files(path: str) -> list[Path]:
    """The file of that very name if there is one, so that `orders[1].csv` is no pattern."""
    exact = Path(path if Path(path).exists() else os.path.expanduser(path))  # noqa: PTH111
    if exact.is_dir():
        raise MiningError(f"{path} is a folder: name a file, or a pattern such as '{exact}/*.csv'")
    if exact.exists():
        return [exact]
    matches = map(Path, sorted(glob.glob(str(exact), recursive=True)))  # noqa: PTH207
    # Excel keeps a lock file, ~$NAME, beside each open workbook.
    if files := [file for file in matches if file.is_file() and not file.name.startswith("~$")]:
        return files
    raise MiningError(f"there is no file {path}")


def extension(file: Path) -> str:
    return Path(file.name.lower().removesuffix(".gz")).suffix


def file_format(files: list[Path]) -> str:
    formats = sorted({FORMATS.get(extension(file), "text") for file in files})
    if len(formats) > 1:
        raise MiningError(f"the pattern matches {' and '.join(formats)} files: load one kind")
    return formats[0]


def choose_layout(files: list[Path], options: FileOptions) -> str:
    if options.layout in LAYOUTS:
        return options.layout
    choices = ", ".join(LAYOUTS)
    if options.layout is not None:
        raise MiningError(f"--layout must be one of {choices}, not {options.layout!r}")
    layout = DEFAULT_LAYOUTS.get(extension(files[0]))
    if layout and options.tid in (None, "tid"):  # any other name speaks of a header
        return layout
    if options.tid is not None or file_format(files) in ("Parquet", "JSON"):
        return "table"
    raise MiningError(
        f"say how {files[0].name} is laid out: give --tid and --item for a table with a header, "
        f"or choose --layout from {choices}"
    )


def file_list(files: list[Path]) -> str:
    """A SQL list of these very files: DuckDB's readers take every name for a pattern."""
    return "[" + ", ".join(literal(glob.escape(str(file.absolute()))) for file in files) + "]"
