"""What is the same in every platform's gradebook download."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

from mlgen.spreadsheets import Row, Table, csv_bytes

IdKind = Literal["canvas_id", "number", "login", "email"]


@dataclass(frozen=True)
class Column:
    """A column of marks. `index` is None for one that the upload will add."""

    index: int | None
    heading: str
    # The heading without the platform's additions, then any other name that it goes by.
    titles: list[str]
    maximum: float | None
    # Why it cannot be given points, and the fix.
    obstacle: str = ""


class Download(ABC):
    platform: ClassVar[str]
    suffix: ClassVar[str] = ".csv"
    # Whether a bonus may take a mark above the column's maximum.
    may_exceed: ClassVar[bool] = True
    # Whether its import reads EX as excused.
    takes_excused: ClassVar[bool] = False

    header: list[str]
    students: list[Row]
    columns: list[Column]
    # Where each row has its ids and its name, and all the columns that go back before the mark.
    ids: dict[IdKind, int]
    names: list[int]
    kept: list[int]

    @staticmethod
    @abstractmethod
    def recognises(rows: list[Row]) -> bool:
        """Whether these rows, which begin with the headings, are from this platform."""

    @abstractmethod
    def __init__(self, rows: list[Row]) -> None: ...

    def new_column(self, title: str, out_of: float) -> Column | None:
        """None where an upload cannot make a column with the right maximum."""
        return None

    def cannot_take(self, rows: Table) -> dict[int, str]:
        """The positions of students' rows that the import would not place, and why."""
        return {}

    def advice(self, column: Column, rows: Table) -> list[str]:
        """What the teacher must choose during the import."""
        return []

    def upload(self, column: Column, maximum: float, rows: Table) -> bytes:
        """Each of `rows` has the kept cells, and then the mark."""
        return csv_bytes([[*self.kept_headings(), column.heading], *rows], bom=False)

    def kept_headings(self) -> list[str]:
        return [self.header[index] for index in self.kept]

    def name(self, row: Row) -> str:
        return " ".join(filter(None, map(row.cell, self.names)))


def number_in(cell: str) -> float | None:
    """A mark or a maximum, with a decimal point or comma. "1,000" could be either, so is none."""
    found = re.fullmatch(
        r"(-?\d+|\d{1,3}(?:[., ]\d{3})+(?=[.,]))(?:(?:\.|,(?!\d{3}$))(\d+))?", cell
    )
    return float(f"{re.sub('[., ]', '', found[1])}.{found[2] or 0}") if found else None


def is_usable_id(cell: str) -> bool:
    """Whether it is there, and is written without the apostrophe that disarms a formula."""
    return bool(cell) and not csv_bytes([[cell]], bom=False).lstrip(b'"').startswith(b"'")
