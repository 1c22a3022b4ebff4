"""A number, a vector or a matrix."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from mlgen.marking.numerals import Numeral, holds_other_answer, read_numeral, without_noise
from mlgen.marking.reading.units import Question, allowed_after, asks_for_percent
from mlgen.marking.vocabulary import portable
from mlgen.model.acceptance import accepts, flat
from mlgen.model.exercise import Blank, Json

_BRACKETS = r"()\[\]{}<>⟨⟩"
IN_BRACKETS = portable(r"^([^=]*= ?)?[(\[]+ ?([^()\[\]]*?) ?[)\]]+$")
RESTATED = portable(r"^([^()]*[\d%]) \(([^()]*)\)$")
SHORT_DATE = portable(r"^(?:\d\d?\.\d\d?\.|0[1-9][./]\d{2,4}|\d\d?/(?:0[1-9]|(?:19|20)\d\d))$")
# All before the last "= (", or a name before the only "=".
WORKING = portable(rf"^(?:[\s\S]*(?=[=≈∝]\s*[{_BRACKETS}])|(?![-+.\d(\[])[^=]*(?==[^=]*$))")
ROW_END = portable(rf"[{_BRACKETS};|\n]")
# A comma between digits is a decimal comma, or it parts two entries: the count tells which.
SEPARATORS = [portable(r"[\s;&]+|,(?!\d)|(?<!\d),"), portable(r"[\s;&,]+")]
# A spreadsheet stores a date as a count of days. It makes 3/4 a day of this year, and 3/40 the
# first of a month in 1940.
_DAY_ZERO = date(1899, 12, 30)
DAYS_OF_1930, DAYS_OF_2020, DAYS_OF_2050 = 10_959, 43_831, 54_789


@dataclass(frozen=True)
class Reading:
    """`value` is None if nothing could be read. `doubt` is a reason not to call it wrong."""

    value: Json = None
    doubt: str = ""


def read_number(text: str, blank: Blank, question: Question) -> Reading:
    if restated := RESTATED.match(text):  # as in 24/49 (0.49)
        first, second = (read_number(each, blank, question) for each in restated.groups())
        are_right = all(e.value is not None and accepts(blank, e.value) for e in (first, second))
        return first if are_right else Reading(doubt="not a single number")
    numeral = read_numeral(IN_BRACKETS.sub(r"\1\2", text))
    if numeral is None:
        return Reading(doubt="not a single number")
    factor = allowed_after(question).factor_of(numeral.unit) if numeral.unit else 1
    if factor is None:
        return Reading(doubt=f"'{numeral.unit}' may not be the unit that was asked for")
    is_in_percent = numeral.is_percent and asks_for_percent(blank, question.prompt)
    values = numeral.values if is_in_percent else numeral.plain_values
    value = _likeliest((without_noise(each * factor) for each in values), blank.answer)
    if accepts(blank, value):
        return Reading(value)
    return Reading(value, _doubt_about(value, numeral, text, blank, question))


def _doubt_about(
    value: float, numeral: Numeral, text: str, blank: Blank, question: Question
) -> str:
    def right_times(factor: float) -> bool:
        return bool(blank.answer) and accepts(blank, without_noise(value * factor))

    if numeral.is_percent and right_times(100):
        return "right without its per cent sign"
    if (numeral.is_percent or abs(blank.answer) <= 1 < abs(value)) and right_times(0.01):
        return "right if it is a percentage"
    if numeral.unit and right_times(1 / allowed_after(question).size):
        return "perhaps right in another unit"
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) and right_times(1000):
        return "right if the point marks thousands"
    if text.startswith("(") and right_times(-1):
        return "right if the brackets mean a minus"
    if SHORT_DATE.match(text):
        return "perhaps a date, which a spreadsheet may have made of a number"
    if text.isdecimal() and abs(blank.answer) < 1000 and _is_count_of_days(value):
        return "perhaps a date's number, which a spreadsheet may have made of a fraction"
    return ""


def _is_count_of_days(value: float) -> bool:
    if not DAYS_OF_1930 <= value < DAYS_OF_2050:
        return False
    return value >= DAYS_OF_2020 or (_DAY_ZERO + timedelta(value)).day == 1


def read_cells(text: str, blank: Blank) -> Reading:
    size = len(flat(blank.answer))
    width = len(blank.answer[0]) if blank.kind == "matrix" else size
    if (working := WORKING.match(text)) and not holds_other_answer(working[0]):
        text = text[working.end() + 1 :]
    text = re.sub(r" ?([/=]) ?", r"\1", text).replace(" %", "%")
    if blank.kind != "matrix":
        text = re.sub(r"(?<=[)\]])(\^?t|')$", "", text)
    candidates = []
    for separator in SEPARATORS:
        rows = [
            cells
            for row in ROW_END.split(text)
            if (cells := [cell for cell in separator.split(row) if cell])
        ]
        entries = [cell for row in rows for cell in row]
        fits = blank.kind != "matrix" or {len(row) for row in rows} in ({width}, {size}, {1})
        if len(entries) == size and fits and (values := _cell_values(entries, blank)):
            grid = [values[start : start + width] for start in range(0, size, width)]
            candidates.append(grid if blank.kind == "matrix" else values)
    if not candidates:
        shape = f"{size // width} rows of {width}" if blank.kind == "matrix" else str(size)
        return Reading(doubt=f"not {shape} numbers")
    return Reading(max(candidates, key=lambda each: accepts(blank, each)))


def _cell_values(entries: list[str], blank: Blank) -> list[float] | None:
    values = []
    for entry, wanted in zip(entries, flat(blank.answer), strict=True):
        numeral = read_numeral(entry)
        if numeral is None or numeral.unit:
            return None
        values.append(_likeliest(numeral.plain_values, wanted))
    return values


def _likeliest(values: Iterable[float], wanted: float) -> float:
    """The readings differ a thousandfold, so the size of the answer tells them apart."""
    size = math.log(abs(wanted) or 1)
    return min(values, key=lambda value: abs(math.log(abs(value) or 1) - size))
