"""The sheets of an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Collection
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange

from mlgen.spreadsheets.rows import SAVE_AS, Row, Sheet, filled_rows
from mlgen.support.errors import MlgenError

MAX_UNPACKED_MEGABYTES = 200
_NO_VALUE = "is a formula with no stored value. Open the workbook, recalculate it and save it."


def workbook_sheets(content: bytes, path: Path) -> list[Sheet]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        if sum(item.file_size for item in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
            raise MlgenError(f"{path} unpacks to over {MAX_UNPACKED_MEGABYTES} MB. Save it as CSV.")
        # Programs that cannot calculate store 0 or nothing, and ask the spreadsheet to do it.
        is_uncalculated = any(
            re.search(rb'fullCalcOnLoad="(1|true)"', archive.read(name))
            for name in archive.namelist()
            if name.endswith("workbook.xml")
        )
        placeholders = (None, "", "0") if is_uncalculated else (None, "")
        with warnings.catch_warnings(action="ignore"):  # about styles that openpyxl drops
            workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [_sheet(each, path, placeholders) for each in workbook.worksheets]
    except MlgenError:
        raise
    except Exception:  # openpyxl has no error of its own for a bad file
        raise MlgenError(f"{path} is damaged, or is not an xlsx workbook. {SAVE_AS}") from None


def _sheet(worksheet: Any, path: Path, placeholders: Collection[str | None]) -> Sheet:
    sheet = Sheet(path, [], worksheet.title, worksheet.sheet_state != "visible")
    _read_layout(worksheet, sheet, placeholders)
    worksheet.reset_dimensions()  # some exports state a wrong size
    rows = (
        Row(number, [_text(cell, sheet, (number, at)) for at, cell in enumerate(cells)])
        for number, cells in enumerate(worksheet.iter_rows(), 1)
    )
    sheet.rows.extend(filled_rows(rows, path))
    return sheet


def _read_layout(worksheet: Any, sheet: Sheet, placeholders: Collection[str | None]) -> None:
    """openpyxl leaves these out when it streams, and otherwise loads every styled cell."""
    number = 0
    with worksheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}row"):
                number = int(float(element.get("r", number + 1)))
                if element.get("hidden") in ("1", "true"):
                    sheet.hidden_rows.add(number)
                for at, cell in enumerate(element):
                    if len(cell) and cell[0].tag.endswith("}f"):
                        name = cell.get("r")
                        column = coordinate_to_tuple(name)[1] - 1 if name else at
                        _note_formula(cell, sheet, (number, column), placeholders)
                element.clear()
            elif element.tag.endswith("}mergeCell"):
                left, top, right, bottom = CellRange(element.attrib["ref"]).bounds
                sheet.merged.append((range(top, bottom + 1), range(left - 1, right)))


def _note_formula(
    cell: Any, sheet: Sheet, place: tuple[int, int], placeholders: Collection[str | None]
) -> None:
    stored = cell.findtext("{*}v", cell.findtext("{*}is"))
    is_text = cell.get("t") in ("str", "inlineStr") and stored is not None
    if stored in placeholders and not is_text:
        sheet.faults[place] = _NO_VALUE
    elif stored == "#NAME?" and cell[0].text:
        sheet.unknown_formulas[place] = f"={cell[0].text}"


def _text(cell: Any, sheet: Sheet, place: tuple[int, int]) -> str:
    if place in sheet.faults:
        return "=?"  # so that neither its row nor its column passes for empty
    value = cell.value
    if cell.data_type == "e":
        sheet.faults[place] = f"holds the error {value}. Type in its value."
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number_text(value, cell.number_format or "")
    return "" if value is None else str(value).strip()


def _number_text(value: float, number_format: str) -> str:
    """All the digits that were typed, with the padding or per cent sign that the sheet shows."""
    # Past 15 digits a fraction holds only noise, but a whole number may be an id.
    number = Decimal(f"{value:.15g}" if abs(value) < 1e15 else repr(value).removesuffix(".0"))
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
