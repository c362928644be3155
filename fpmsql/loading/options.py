"""What a load is told, and what it reports."""

from dataclasses import dataclass

LAYOUTS = ("table", "baskets", "onehot", "attributes", "fimi", "spmf")


@dataclass(frozen=True)
class FileOptions:
    """How to read a file. Each field is the command-line option of the same name."""

    layout: str | None = None
    tid: str | None = None  # also the sequence id, and the id column of onehot and attributes
    item: str | None = None
    pos: str | None = None
    encoding: str | None = None  # any of Python's codecs
    delimiter: str | None = None
    date_format: str | None = None  # as strptime takes it
    sheet: str | None = None
    skip: int | None = None  # lines above the header, or above the first basket

    @property
    def columns(self) -> list[str]:
        """The columns that the user has named."""
        return [name for name in (self.tid, self.item, self.pos) if name is not None]


@dataclass(frozen=True)
class LoadReport:
    """What was loaded. A count is None where the file and the options do not settle it."""

    layout: str
    rows: int
    baskets: int | None = None
    items: int | None = None
    skipped_rows: int = 0  # titles, comments, empty rows and repeated headers
    notes: tuple[str, ...] = ()  # choices that the user should hear of, a line each
