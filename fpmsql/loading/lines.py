"""The baskets, fimi and spmf layouts: a basket or sequence per line."""

from ..connection import read_sql
from ..errors import MiningError
from ..quoting import literal
from .files import file_list
from .head import find_delimiter
from .text import Text
from .values import trimmed
from .workspace import Workspace

BLANK = r"[ \t]*"
# SPMF's comments and metadata. #tag and @name are items, except in SPMF's own format.
FIMI_REMARK = r"([#%][ \t#]|@CONVERTED_FROM|@ITEM=).*"
SPMF_REMARK = r"[#%@].*"
SPMF_LINE = r"[ \t]*(([^ \t<-][^ \t]*|-1)([ \t]+|$))*(-2[ \t]*)?"
INTEGER_LINE = r"[ \t]*((0|-?[1-9][0-9]{{0,{}}})([ \t]+|$))*"
WORDS = "list_filter(string_split(replace(text, chr(9), ' '), ' '), lambda word: word <> '')"


class Lines:
    """The lines that stand for baskets. An empty line between two others is an empty basket."""

    def __init__(self, work: Workspace, texts: list[Text], blank: str, remark: str) -> None:
        self.work = work
        self.texts = texts
        files = file_list([text.path for text in texts])
        every_line = work.new_table(f"AS {read_sql('load_lines').format(files=files)}")
        query = read_sql("load_basket_lines").format(
            lines=every_line,
            skip=work.options.skip or 0,
            blank=literal(blank),
            remark=literal(remark),
        )
        self.source = work.new_table(f"AS {query}")
        [(kept, empty)] = work.rows(
            f"SELECT count(*), count(*) FILTER (text = '') FROM {self.source}"
        )
        if not kept:
            raise MiningError(f"{texts[0].name} has no rows")
        work.skipped_rows += work.value(f"SELECT count(*) FROM {every_line}") - kept
        if empty:
            work.notes.append(f"empty lines that count as empty baskets: {empty:,}")

    def first_unlike(self, pattern: str) -> str | None:
        """Where the first line is that does not match, for a message."""
        return self.first(f"NOT regexp_full_match(text, {literal(pattern)})")

    def first(self, condition: str) -> str | None:
        query = f"SELECT file, line FROM {self.source} WHERE {condition} LIMIT 1"
        for file, line in self.work.rows(query):
            return f"line {line} of {self.texts[file].name}"
        return None

    def item_type(self) -> str:
        """An integer type if that changes no item's spelling."""
        for type, digits in (("INTEGER", 9), ("BIGINT", 18)):
            if not self.first_unlike(INTEGER_LINE.format(digits - 1)):
                return type
        return "VARCHAR"

    def entries(self, items: str) -> str:
        baskets = f"SELECT tid, {items} AS items FROM {self.source}"
        return read_sql("load_entries").format(baskets=baskets)


def select_fimi(work: Workspace, texts: list[Text]) -> str:
    lines = Lines(work, texts, BLANK, FIMI_REMARK)
    if place := lines.first(
        "(suffix(text, ' -2') OR suffix(text, ' -2 ')) AND contains(text, '-1')"
    ):
        raise MiningError(f"{place} ends in -2, as SPMF's sequences do: give --layout spmf")
    item_type = lines.item_type()
    if item_type == "VARCHAR" and (place := lines.first("regexp_matches(text, '[,;]')")):
        raise MiningError(
            f"{place} has a comma or semicolon, but fimi items are separated by spaces: give "
            "--layout baskets, with --delimiter ' ' if these are part of the items"
        )
    return lines.entries(f"{WORDS}::{item_type}[]")


def select_spmf(work: Workspace, texts: list[Text]) -> str:
    lines = Lines(work, texts, BLANK, SPMF_REMARK)
    if place := lines.first_unlike(SPMF_LINE):
        raise MiningError(f"{place} is not items with -1 after each step and -2 at the end")
    if place := lines.first(r"text <> '' AND NOT regexp_matches(text, '(^|\s)-[12]\s*$')"):
        raise MiningError(f"{place} does not end in -2: it is cut short, or needs --layout fimi")
    return read_sql("load_spmf").format(lines=lines.source, words=WORDS, type=lines.item_type())


def select_baskets(work: Workspace, texts: list[Text]) -> str:
    delimiter = _shared_delimiter(work, texts)
    mark = rf"\x{{{ord(delimiter):x}}}"
    lines = Lines(work, texts, rf"[ \t{mark}]*", f"sep={mark}")
    cell = rf' *"([^"]|"")*" *| *([^" {mark}][^{mark}]*)?'
    is_csv = f"regexp_full_match(text, {literal(f'({cell})({mark}({cell}))*')})"
    if place := lines.first(f"contains(text, '\"') AND NOT {is_csv}"):
        raise MiningError(f"{place} has a quote that does not close at the end of its item")
    items = read_sql("load_items").format(
        delimiter=literal(delimiter),
        cell=literal(rf' *"(?:[^"]|"")*"|[^{mark}]+'),
        trimmed=trimmed("cell"),
    )
    return lines.entries(items)


def _shared_delimiter(work: Workspace, texts: list[Text]) -> str:
    found = {mark: text.name for text in texts if (mark := find_delimiter(text, work.options.skip))}
    if len(found) > 1:
        first, second, *_ = found.values()
        raise MiningError(f"{first} and {second} have different delimiters: give --delimiter")
    return next(iter(found), ",")
