"""Tables as people keep them (CSV, TSV, xlsx or a plain list), read as text and written as CSV."""

from collections.abc import Iterator
from pathlib import Path

from mlgen.spreadsheets.rows import MAX_COLUMNS, Row, Sheet, filled_rows
from mlgen.spreadsheets.text import text_rows, untouched_rows
from mlgen.spreadsheets.writing import Table, csv_bytes
from mlgen.support.errors import MlgenError

__all__ = [
    "Row",
    "Sheet",
    "Table",
    "csv_bytes",
    "open_sheets",
    "read_rows",
    "read_sheets",
    "sheets_of",
    "verbatim_rows",
]

MAX_MEGABYTES = 20


def read_rows(path: Path) -> list[Row]:
    """The rows that hold anything, with cells trimmed. Of a workbook, the first sheet in use."""
    return next(read_sheets(path), [])


def verbatim_rows(path: Path) -> list[list[str]]:
    """With a text file's cells exactly as they are, for a table that goes back to its maker."""
    from mlgen.spreadsheets.decoding import decoded

    sheets = open_sheets(path)
    if sheets and sheets[0].name:
        return [row.cells for row in read_rows(path)]
    return untouched_rows(decoded(path.read_bytes(), path))


def read_sheets(path: Path, may_guess: bool = False) -> Iterator[list[Row]]:
    """The rows of each visible sheet, for a reader that needs every cell."""
    for sheet in open_sheets(path, may_guess):
        if not sheet.is_hidden:
            sheet.refuse_unclear_cells(sheet.rows[0].number, range(MAX_COLUMNS))
            yield sheet.rows


def open_sheets(path: Path, may_guess: bool = False) -> list[Sheet]:
    """Each sheet that holds anything. The reader checks the cells that it will use."""
    with path.open("rb") as file:
        return sheets_of(file.read(MAX_MEGABYTES * 2**20 + 1), path, may_guess)


def sheets_of(content: bytes, path: Path, may_guess: bool = False) -> list[Sheet]:
    """`path` is what messages call it. With `may_guess`, an unclear encoding is not refused."""
    if len(content) > MAX_MEGABYTES * 2**20:
        raise MlgenError(f"{path} is over {MAX_MEGABYTES} MB. Remove the columns you do not need.")
    if content.startswith(b"PK\x03\x04"):
        from mlgen.spreadsheets.workbook import workbook_sheets

        sheets = workbook_sheets(content, path)
    else:
        from mlgen.spreadsheets.decoding import decoded

        text = decoded(content, path, may_guess)
        sheets = [Sheet(path, filled_rows(text_rows(text, path), path))]
    return [sheet for sheet in sheets if sheet.rows]
