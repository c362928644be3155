"""A file's lines in a table, numbered as baskets."""

import duckdb

from ..connection import read_sql
from ..errors import MiningError
from ..quoting import literal
from .files import file_list
from .text import Text
from .workspace import Workspace


class NumberedLines:
    """`table` has `tid`, from 1, and `text`. A blank line between two others is an empty basket."""

    def __init__(self, work: Workspace, texts: list[Text], blank: str, remark: str) -> None:
        self._work = work
        self._texts = texts
        query = read_sql("load_lines").format(
            files=file_list([text.path for text in texts]),
            blank=literal(blank),
            remark=literal(remark),
        )
        try:
            self.table = work.new_table(query)
        except duckdb.InvalidInputException:  # nothing else can be wrong with a plain line
            raise MiningError(f"{texts[0].name} has a line of more than 8 MB") from None
        self._starts = work.new_table(
            f"SELECT file, min(place) - 1 AS start FROM {self.table} GROUP BY file"
        )
        self._keep_baskets()

    def first(self, condition: str) -> str | None:
        """Where the first line is that meets the condition, for a message."""
        for file, place in self._work.rows(
            f"SELECT file, place FROM {self.table} WHERE {condition} LIMIT 1"
        ):
            start = self._work.value(f"SELECT start FROM {self._starts} WHERE file = {file}")
            return f"line {place - start} of {self._texts[file].name}"
        return None

    def first_unlike(self, pattern: str) -> str | None:
        return self.first(f"NOT regexp_full_match(text, {literal(pattern)})")

    def _keep_baskets(self) -> None:
        work = self._work
        work.skipped_rows += work.value(
            read_sql("load_trim_lines").format(
                lines=self.table, starts=self._starts, skip=work.options.skip or 0
            )
        )
        [(baskets, last_tid)] = work.rows(f"SELECT count(*), max(tid) FROM {self.table}")
        if not baskets:
            raise MiningError(f"{self._texts[0].name} has no rows")
        if last_tid != baskets:
            self.table = work.new_table(
                "SELECT * REPLACE (row_number() OVER (ORDER BY place ASC) AS tid) "
                f"FROM {self.table} ORDER BY place ASC"
            )
        if place := self.first("text = ''"):
            work.notes.append(f"blank lines, such as {place}, count as empty baskets")
