"""The rows of CSV, TSV or a plain list."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from mlgen.spreadsheets.rows import Row
from mlgen.spreadsheets.writing import FORMULA_START
from mlgen.support.errors import MlgenError

# On a tie the earlier wins, since names and numbers often hold commas.
_SEPARATORS = "\t;,|"
_STATED_SEPARATOR = re.compile(r'"?sep=(.)')  # Excel's hint


def text_rows(text: str, path: Path) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None).readlines()
    if stated := _STATED_SEPARATOR.match(text):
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


def untouched_rows(text: str) -> list[list[str]]:
    """Of a text that `text_rows` accepts."""
    lines = io.StringIO(text, newline="").readlines()
    stated = _STATED_SEPARATOR.match(text)
    return list(csv.reader(lines, delimiter=stated[1] if stated else _separator(lines)))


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
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell[1:]) else cell
