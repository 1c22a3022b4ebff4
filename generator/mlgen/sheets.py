"""Tables as people keep them (CSV, TSV, xlsx or a plain list), read as text and written as CSV."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mlgen.errors import MlgenError
from mlgen.files import write_atomically

MAX_MEGABYTES = 20
MAX_UNPACKED_MEGABYTES = 200
MAX_ROWS = 50_000
MAX_COLUMNS = 2_000

# On a tie the earlier wins, since names and numbers often hold commas.
_SEPARATORS = "\t;,|"
# Those that spreadsheets save in. Each rare one would win some short lists of names by chance.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "cp1256", "gb18030", "big5", "cp932", "cp949"),
)
_SAVE_AS = "Save the table as CSV or xlsx."
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or one with a password",
    b"%PDF": "a PDF",
    b"{\\rtf": "a rich text document",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?%?")


class Row(NamedTuple):
    """`number` is the line of a text file or the row of a workbook, counted from 1."""

    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """Empty if the row stops short of the column, or there is no such column."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_rows(path: Path) -> list[Row]:
    """The rows that hold anything, with cells trimmed. Of a workbook, the first sheet in use."""
    return next(read_sheets(path), [])


def read_sheets(path: Path) -> Iterator[list[Row]]:
    """Each visible sheet that holds anything. A text file is one sheet."""
    with path.open("rb") as file:
        content = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(content) > MAX_MEGABYTES * 2**20:
        raise MlgenError(f"{path} is over {MAX_MEGABYTES} MB. Remove the columns you do not need.")
    if content.startswith(b"PK\x03\x04"):
        yield from filter(None, _workbook_sheets(content, path))
    elif rows := _filled(_text_rows(_decoded(content, path), path), path):
        yield rows


def write_csv(path: Path, rows: Iterable[Sequence[object]], *, bom: bool = True) -> None:
    write_atomically(path, csv_bytes(rows, bom=bom))


def csv_bytes(rows: Iterable[Sequence[object]], *, bom: bool = True) -> bytes:
    """UTF-8, in which no cell is a formula. Excel needs the byte order mark to see the encoding."""
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")


def _inert(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return f"'{text}" if _FORMULA_START.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text


def _filled(rows: Iterable[Row], path: Path) -> list[Row]:
    filled = list(islice((row for row in rows if any(row.cells)), MAX_ROWS + 1))
    if len(filled) > MAX_ROWS:
        raise MlgenError(f"{path} has over {MAX_ROWS:,} rows. Split it into smaller files.")
    if any(any(row.cells[MAX_COLUMNS:]) for row in filled):
        raise MlgenError(f"{path} has over {MAX_COLUMNS:,} columns. Remove those you do not need.")
    return filled


def _decoded(content: bytes, path: Path) -> str:
    import chardet

    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise MlgenError(f"{path} is {kind}. {_SAVE_AS}")
    try:
        found = chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)
        text = content.decode(found["encoding"] or "")
    except (LookupError, UnicodeDecodeError):
        raise MlgenError(f"{path} is not text in a known encoding. {_SAVE_AS}") from None
    if "\0" in text:
        raise MlgenError(f"{path} is not a text file. {_SAVE_AS}")
    if re.match(r'\s*(<[!?a-zA-Z]|\[\s*[{\["]|\{\s*")', text):
        raise MlgenError(f"{path} holds HTML, XML or JSON. {_SAVE_AS}")
    return text


def _text_rows(text: str, path: Path) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    if stated := re.match(r'"?sep=(.)', text):  # Excel's hint
        lines[0] = ""
    # The empty line at the end is a row of its own, unless an open quote swallows it.
    reader = csv.reader(
        [*lines, ""], delimiter=stated[1] if stated else _separator(lines), skipinitialspace=True
    )
    number = 1
    try:
        for cells in reader:
            if cells and reader.line_num > len(lines):
                raise csv.Error
            yield Row(number, [_unguarded(cell.strip()) for cell in cells])
            number = reader.line_num + 1
    except csv.Error:
        raise MlgenError(
            f'{path}, row {number}: a cell opens a quote (") that is never closed, or is far too '
            "long. Close the quote or remove it."
        ) from None


def _separator(lines: list[str]) -> str:
    """The one that cuts the most rows into the same number of cells."""
    unquoted = re.sub(r'"[^"]*"', "", "".join(lines[:200])).splitlines()

    def agreement(separator: str) -> int:
        counts = Counter(line.count(separator) for line in unquoted if separator in line)
        return max(counts.values(), default=0)

    return max(_SEPARATORS, key=agreement)


def _unguarded(cell: str) -> str:
    """Undo the two ways in which exports keep a cell as text: ="007" and '=x."""
    if kept := re.fullmatch(r'="([^"]*)"', cell):
        return kept[1]
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell[1:]) else cell


def _workbook_sheets(content: bytes, path: Path) -> list[list[Row]]:
    import openpyxl

    try:
        unpacked = sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if unpacked > MAX_UNPACKED_MEGABYTES * 2**20:
            raise MlgenError(f"{path} unpacks to over {MAX_UNPACKED_MEGABYTES} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl drops
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = []
            for sheet in workbook.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()  # some exports state a wrong size
                    rows = (
                        Row(number, [_cell_text(cell.value, cell.number_format) for cell in cells])
                        for number, cells in enumerate(sheet.iter_rows(), 1)
                    )
                    sheets.append(_filled(rows, path))
            return sheets
    except MlgenError:
        raise
    except Exception:  # openpyxl has no error of its own for a bad file
        raise MlgenError(f"{path} is damaged, or is not an xlsx workbook. {_SAVE_AS}") from None


def _cell_text(value: object, number_format: str | None) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number_text(value, number_format or "")
    return "" if value is None else str(value).strip()


def _number_text(value: float, number_format: str) -> str:
    """All the digits that were typed, with the padding or per cent sign that the sheet shows."""
    number = Decimal(f"{value:.15g}" if isinstance(value, float) else value)
    pieces = re.findall(r'"[^"]*"|\\.|.', number_format)
    if "%" in pieces:
        return f"{(number * 100).normalize():f}%"
    is_mask = all(len(piece) > 1 or piece in "0-" for piece in pieces)
    if is_mask and pieces.count("0") > 1 and number >= 0 and number == int(number):
        digits = str(int(number)).zfill(pieces.count("0"))
        first = len(digits) - pieces.count("0") + 1
        fill = iter([digits[:first], *digits[first:]])
        return "".join(next(fill) if piece == "0" else piece.strip('"\\') for piece in pieces)
    return f"{number:f}"
