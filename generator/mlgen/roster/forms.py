"""Columns that a form adds by itself, known by their cells so that its language does not matter."""

import re
from collections.abc import Sequence

_DAY = (
    r"\d{1,4}\s*[-/.年년]\s*\d{1,2}\s*[-/.月월]\s*\d{1,4}|\d.*\b\d{4}\b|\b\d{4}\b.*\d|\d-\w+-\d\d"
)
_CLOCK = r"\d{1,2}[:.h时時시] ?\d\d"
# The days of 2015 to 2064, as a spreadsheet stores them.
SERIAL_DAY = r"(4[2-9]|5\d)\d{3}"
_TIME = re.compile(rf".*({_DAY}).*\D{_CLOCK}|.*\d:\d\d.*\s({_DAY})|{SERIAL_DAY}[.,]\d*[1-9]\d*$")


def looks_like_time(cell: str) -> bool:
    return len(cell) < 80 and bool(_TIME.match(cell))


def counts_rows(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first column numbers the responses: Microsoft Forms puts two times after it."""
    filled = [row for row in rows if len(row) > 2 and row[0]]
    counted = sum(row[0].isdecimal() and all(map(looks_like_time, row[1:3])) for row in filled)
    return counted > len(filled) / 2
