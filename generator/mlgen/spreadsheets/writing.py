"""CSV that any spreadsheet opens as it was written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

Table = list[list[str]]

FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?%?")


def csv_bytes(
    rows: Iterable[Sequence[object]], *, bom: bool = True, dialect: type[csv.Dialect] = csv.excel
) -> bytes:
    """UTF-8, in which no cell is a formula. Excel needs the byte order mark to see the encoding."""
    text = io.StringIO()
    csv.writer(text, dialect).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")


def _inert(cell: object) -> str:
    text = "" if cell is None else str(cell)
    return f"'{text}" if FORMULA_START.match(text) and not _PLAIN_NUMBER.fullmatch(text) else text
