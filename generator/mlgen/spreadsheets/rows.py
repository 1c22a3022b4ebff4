"""A sheet's rows as text, with what a workbook knows about them besides."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mlgen.support.errors import MlgenError

MAX_ROWS = 50_000
MAX_COLUMNS = 2_000
SAVE_AS = "Save the table as CSV or xlsx."


class Row(NamedTuple):
    """`number` is the line of a text file or the row of a workbook, counted from 1."""

    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """Empty if the row stops short of the column, or there is no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    """`rows` are those that hold anything. A text file is one sheet, with no name."""

    path: Path
    rows: list[Row]
    name: str = ""
    is_hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    # The rows and the columns of each merged cell.
    merged: list[tuple[range, range]] = field(default_factory=list)
    # What is wrong with each cell that has no value to read, by row number and column.
    faults: dict[tuple[int, int], str] = field(default_factory=dict)
    # Formulas with names that the spreadsheet does not know, as it makes of a typed -x or =2*x.
    unknown_formulas: dict[tuple[int, int], str] = field(default_factory=dict)

    def place(self, number: int, column: int) -> str:
        if not self.name:
            return f"{self.path}, row {number}, column {column + 1}"
        from openpyxl.utils import get_column_letter

        return f"{self.path}, {self.name}!{get_column_letter(column + 1)}{number}"

    def restore_typed_formulas(self, header: int, columns: Collection[int]) -> None:
        """In these columns, such a formula is an answer, and not a fault."""
        rows = {row.number: row for row in self.rows if row.number > header}
        for (number, column), text in self.unknown_formulas.items():
            if number in rows and column in columns:
                rows[number].cells[column] = text
                self.faults.pop((number, column), None)

    def refuse_unclear_cells(self, header: int, columns: Collection[int]) -> None:
        """Of those that will be read: the header's row, and these columns below it."""
        for (number, column), fault in self.faults.items():
            if number == header or (number > header and column in columns):
                raise MlgenError(f"{self.place(number, column)} {fault}")
        numbers = {row.number for row in self.rows if row.number > header}
        # A filter hides rows that count, and a person hides rows that do not.
        if hidden := numbers.intersection(self.hidden_rows):
            raise MlgenError(
                f"{self.place(min(hidden), 0)} is in a hidden row. Clear any filter and unhide "
                "the rows, then delete those that should not count."
            )
        for rows, across in self.merged:
            if across[0] in columns and (shared := [each for each in rows[1:] if each in numbers]):
                raise MlgenError(
                    f"{self.place(shared[0], across[0])} is merged with the cell above. Unmerge "
                    "them, and fill in each row."
                )


def filled_cells(rows: Sequence[Row], width: int) -> list[list[str]]:
    """By column."""
    return [[cell for row in rows if (cell := row.cell(at))] for at in range(width)]


def filled_rows(rows: Iterable[Row], path: Path) -> list[Row]:
    filled = list(islice((row for row in rows if any(row.cells)), MAX_ROWS + 1))
    if len(filled) > MAX_ROWS:
        raise MlgenError(f"{path} has over {MAX_ROWS:,} rows. Split it into smaller files.")
    if any(any(row.cells[MAX_COLUMNS:]) for row in filled):
        raise MlgenError(f"{path} has over {MAX_COLUMNS:,} columns. Remove those you do not need.")
    return filled
