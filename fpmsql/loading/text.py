"""Copies a file to plain UTF-8, the one kind of text that the other modules and DuckDB see."""

import codecs
import gzip
import re
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import MiningError
from .files import extension
from .workspace import Workspace

BLOCK_SIZE = 1 << 20


@dataclass(frozen=True)
class Text:
    name: str  # of the user's file, for messages
    path: Path  # of the copy
    delimiter: str | None  # where it is known beforehand


def copy_text(work: Workspace, file: Path) -> Text:
    delimiter = work.options.delimiter or ("tab" if extension(file) == ".tsv" else None)
    text = Text(file.name, work.new_file(), _as_character(delimiter))
    encoding = work.options.encoding or "utf-8"
    try:
        codecs.lookup(encoding)
        with text.path.open("w", encoding="utf-8", newline="") as copy:
            copy.writelines(map(tidy, _blocks(file, encoding)))
    except LookupError:
        raise MiningError(f"--encoding {encoding} is unknown: try cp1252 or utf-16") from None
    except UnicodeError:
        raise MiningError(
            f"{file.name} is not {encoding.upper()} text: name its encoding, such as "
            "--encoding cp1252 for Windows or --encoding utf-16"
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise MiningError(f"{file.name} is not a whole gzip file: {error}") from None
    return text


def tidy(block: str) -> str:
    """Remove differences that nobody can see, and that would make one item into two."""
    if "\r" in block:
        block = re.sub("\r\r\n|\r\n|\r", "\n", block)  # Python's csv can write the first
    block = block.replace("\N{BYTE ORDER MARK}", "").replace("\0", "")
    return unicodedata.normalize("NFC", block.replace("\N{NO-BREAK SPACE}", " "))


def _blocks(file: Path, encoding: str) -> Iterator[str]:
    """The text in blocks of whole lines."""
    opener = gzip.open if file.suffix.lower() == ".gz" else open
    with opener(file, "rt", encoding=encoding, newline="") as source:
        while block := source.read(BLOCK_SIZE) + source.readline():
            if "\0" in block[:2]:  # UTF-16 without a byte order mark can pass for UTF-8
                raise UnicodeError
            if block.endswith("\r"):  # more of the line's end may follow
                block += source.readline()
            yield block if block.endswith(("\r", "\n")) else block + "\n"


def _as_character(delimiter: str | None) -> str | None:
    if delimiter in ("tab", r"\t"):
        return "\t"
    if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
        raise MiningError(f"--delimiter must be one character or 'tab', not {delimiter!r}")
    return delimiter
