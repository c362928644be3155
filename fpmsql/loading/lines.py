"""The baskets, fimi and spmf layouts: a basket or sequence per line."""

from ..connection import read_sql
from ..errors import MiningError
from ..quoting import literal
from .head import find_delimiter
from .numbered import NumberedLines
from .text import Text
from .values import trimmed
from .workspace import Workspace

BLANK = r"[ \t]*"
# Comments, a code fence and SPMF's metadata. #tag and @name are items, except in SPMF's format.
REMARK = r"([#%][ \t#]|```|@CONVERTED_FROM|@ITEM=).*"
SPMF_REMARK = r"([#%@]|```).*"
SPMF_LINE = r"[ \t]*(([^ \t<-][^ \t]*|-1)([ \t]+|$))*(-2[ \t]*)?"
WORDS = "list_filter(string_split(replace(text, chr(9), ' '), ' '), lambda word: word <> '')"


def select_fimi(work: Workspace, texts: list[Text]) -> str:
    lines = NumberedLines(work, texts, BLANK, REMARK)
    if place := lines.first("suffix(text, '-1 -2') OR suffix(text, '-1 -2 ')"):
        raise MiningError(f"{place} ends in -1 -2, as SPMF's sequences do: give --layout spmf")
    item_type = _item_type(lines)
    if item_type == "VARCHAR" and (place := lines.first("regexp_matches(text, '[,;]')")):
        raise MiningError(
            f"{place} has a comma or semicolon, but fimi items are separated by spaces: give "
            "--layout baskets, with --delimiter ' ' if these are part of the items"
        )
    return _entries(lines, f"{WORDS}::{item_type}[]")


def select_spmf(work: Workspace, texts: list[Text]) -> str:
    lines = NumberedLines(work, texts, BLANK, SPMF_REMARK)
    if place := lines.first_unlike(SPMF_LINE):
        raise MiningError(f"{place} is not items with -1 after each step and -2 at the end")
    if place := lines.first(r"text <> '' AND NOT regexp_matches(text, '(^|\s)-[12]\s*$')"):
        raise MiningError(f"{place} does not end in -2: it is cut short, or needs --layout fimi")
    return read_sql("load_spmf").format(lines=lines.table, words=WORDS, type=_item_type(lines))


def select_baskets(work: Workspace, texts: list[Text]) -> str:
    delimiter = _shared_delimiter(work, texts)
    mark = rf"\x{{{ord(delimiter):x}}}"
    lines = NumberedLines(work, texts, rf"[ \t{mark}]*", f"{REMARK}|sep={mark}")
    cell = rf' *"([^"]|"")*" *| *([^" {mark}][^{mark}]*)?'
    is_csv = f"regexp_full_match(text, {literal(f'({cell})({mark}({cell}))*')})"
    if place := lines.first(f"contains(text, '\"') AND NOT {is_csv}"):
        raise MiningError(f"{place} has a quote that does not close at the end of its item")
    items = read_sql("load_items").format(
        delimiter=literal(delimiter),
        cell=literal(rf' *"(?:[^"]|"")*"|[^{mark}]+'),
        trimmed=trimmed("cell"),
    )
    return _entries(lines, items)


def _shared_delimiter(work: Workspace, texts: list[Text]) -> str:
    found = {mark: text.name for text in texts if (mark := find_delimiter(text, work.options.skip))}
    if len(found) > 1:
        first, second, *_ = found.values()
        raise MiningError(f"{first} and {second} have different delimiters: give --delimiter")
    return next(iter(found), ",")


def _item_type(lines: NumberedLines) -> str:
    """An integer type if that changes no item's spelling."""
    for type, digits in (("INTEGER", 9), ("BIGINT", 18)):
        if not lines.first_unlike(rf"[ \t]*((0|-?[1-9][0-9]{{0,{digits - 1}}})([ \t]+|$))*"):
            return type
    return "VARCHAR"


def _entries(lines: NumberedLines, items: str) -> str:
    baskets = f"SELECT tid, {items} AS items FROM {lines.table}"
    return read_sql("load_entries").format(baskets=baskets)
