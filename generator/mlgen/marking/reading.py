"""What a student typed in one blank, as a value of that blank's kind."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from mlgen.acceptance import accepts, flat
from mlgen.core.numbers import round_significant
from mlgen.marking.numerals import Numeral, looks_like_date, read_numeral, tidied
from mlgen.records import Blank, Json, Option

LONGEST_ANSWER = 1000
BY_RUBRIC = "a short answer, for you to mark by the rubric in the key"
_LONGEST_NUMBER = 120
_NO_ANSWER = ("", "-", "--")
_YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "t", "হ্যাঁ"), True),
    **dict.fromkeys(("no", "n", "false", "f", "না"), False),
}
_ASKS_FOR_PERCENT = re.compile(r"(?<![\d$])\\?%|per ?cent(?!ile)|শতাংশ")
_UNIT_RATIOS = (*(10**power for power in range(1, 13)), 60, 3600, 2**10, 2**20, 2**30)
# The numbers by which spreadsheets store the days of 2020 to 2049.
_DATE_SERIALS = range(43_831, 54_789)
_BRACKETS = r"()\[\]{}<>⟨⟩"


@dataclass(frozen=True)
class Reading:
    """`value` is None if nothing could be read. `doubt` is a reason not to call it wrong."""

    value: Json = None
    doubt: str = ""


def read_answer(typed: str, blank: Blank, prompt: str = "") -> Reading:
    if blank.kind == "prose":  # never a mark: in a form, students fill this column themselves
        return Reading(doubt=BY_RUBRIC)
    if len(typed) > LONGEST_ANSWER:
        return Reading(doubt=f"longer than {LONGEST_ANSWER} characters")
    text = tidied(typed)
    if blank.kind == "choice":
        reading = _read_choice(text, blank.options)
    elif blank.kind == "letters":
        reading = _read_letters(text, blank.options)
    elif looks_like_date(text):
        reading = Reading(doubt="a date, which a spreadsheet may have made of a fraction")
    elif isinstance(blank.answer, list):
        reading = _read_cells(text, blank)
    else:
        reading = _read_number(text, blank, prompt)
    return Reading() if reading.value is None and text in _NO_ANSWER else reading


def as_typed(value: Json, digits: int) -> str:
    """Text that reads back as the value, to so many figures. A whole number is given in full."""
    if isinstance(value, list):
        return "[" + ", ".join(as_typed(item, digits) for item in value) + "]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{float(round_significant(value, digits)):.15g}"
    return str(value)


def asks_for_percent(blank: Blank, prompt: str) -> bool:
    return bool(_ASKS_FOR_PERCENT.search(f"{blank.label} {prompt}".lower()))


def _read_number(text: str, blank: Blank, prompt: str) -> Reading:
    bare = text[1:-1].strip() if text[:1] + text[-1:] in ("()", "[]") else text
    numeral = read_numeral(bare) if len(bare) <= _LONGEST_NUMBER else None
    if numeral is None:
        return Reading(doubt="not a single number")
    values = _plain_values(numeral)
    if numeral.is_percent and asks_for_percent(blank, prompt):
        values += numeral.values
    value = _likeliest(values, blank)
    if accepts(blank, value):
        return Reading(value)
    return Reading(value, _doubt_about(value, numeral, text, blank))


def _doubt_about(value: float, numeral: Numeral, text: str, blank: Blank) -> str:
    def right_times(*factors: float) -> bool:
        return bool(blank.answer) and any(
            accepts(blank, float(f"{value * each:.15g}")) for each in factors
        )

    if numeral.is_percent and right_times(100):
        return "right without its per cent sign"
    if abs(blank.answer) <= 1 < abs(value) and right_times(0.01):
        return "right if it is a percentage"
    if numeral.unit and right_times(*_UNIT_RATIOS, *(1 / ratio for ratio in _UNIT_RATIOS)):
        return "perhaps right in another unit"
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text) and right_times(1000):
        return "right if the point marks thousands"
    if text.startswith("(") and right_times(-1):
        return "right if the brackets mean a minus"
    if text.isdecimal() and int(value) in _DATE_SERIALS and abs(blank.answer) < 1000:
        return "perhaps a date's number, which a spreadsheet may have made of a fraction"
    return ""


def _read_cells(text: str, blank: Blank) -> Reading:
    size = len(flat(blank.answer))
    width = len(blank.answer[0]) if blank.kind == "matrix" else size
    text = re.split(rf"[=≈∝] ?(?=[{_BRACKETS}])", text)[-1].removeprefix("=")
    text = re.sub(r" ?([/=]) ?", r"\1", text).replace(" %", "%")
    if blank.kind != "matrix":
        text = re.sub(r"(?<=[)\]])(\^?t|')$", "", text)
    candidates = []
    # A comma between digits is a decimal comma, or it parts two entries: the count tells which.
    for separators in (r"[\s;&]+|,(?!\d)|(?<!\d),", r"[\s;&,]+"):
        rows = [
            cells
            for row in re.split(rf"[{_BRACKETS};|\n]", text)
            if (cells := [cell for cell in re.split(separators, row) if cell])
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
        numeral = read_numeral(entry) if len(entry) <= _LONGEST_NUMBER else None
        if numeral is None or numeral.unit:
            return None
        values.append(min(_plain_values(numeral), key=lambda each: _remoteness(each, wanted)))
    return values


def _plain_values(numeral: Numeral) -> tuple[float, ...]:
    if numeral.is_percent:
        return tuple(float(f"{value / 100:.15g}") for value in numeral.values)
    return numeral.values


def _likeliest(values: tuple[float, ...], blank: Blank) -> float:
    """The readings differ a hundredfold or more, so the size of the answer tells them apart."""
    return min(values, key=lambda value: _remoteness(value, blank.answer))


def _remoteness(value: float, wanted: float) -> float:
    return abs(math.log(abs(value) or 1) - math.log(abs(wanted) or 1))


def _read_choice(text: str, options: list[Option]) -> Reading:
    letter = re.fullmatch(r"(?:option )?\(?([a-z])[.)]?", text)
    if letter and (chosen := [each for each in options if each.value == letter[1].upper()]):
        return Reading(chosen[0].value)
    words = _words(text)
    printed = [_printed(option.text) for option in options]
    tests: tuple[Callable[[str | bool, str], bool], ...] = (
        lambda value, shown: words == shown,
        lambda value, shown: words == _words(tidied(str(value))),
        lambda value, shown: _YES_OR_NO.get(words) is value,
        lambda value, shown: _same_number(text, shown),
        lambda value, shown: len(words) > 2 and shown.startswith(words + " "),
        lambda value, shown: shown.endswith(" " + words) and " " not in words and len(words) < 3,
    )
    for test in tests if words else ():
        found = [o.value for o, shown in zip(options, printed, strict=True) if test(o.value, shown)]
        if len(found) == 1:
            return Reading(found[0])
    return Reading(doubt="not one of the options")


def _read_letters(text: str, options: list[Option]) -> Reading:
    offered = {str(option.value) for option in options}
    words = re.sub(r"\b(and|options?|only|both)\b|[\s,;&+/.()\[\]{}]", "", text).upper()
    chosen = offered if words in ("ALL", "ALLOFTHEM", "ALLFOUR") else set(words)
    if not chosen or not chosen <= offered:
        return Reading(doubt="not a list of the options")
    return Reading("".join(sorted(chosen)))


@lru_cache(maxsize=4096)
def _printed(markdown: str) -> str:
    if "$" not in markdown:
        return _words(tidied(markdown))
    from mlgen.render.formulas import plain_text  # slow to import

    return _words(tidied(plain_text(markdown)))


def _words(text: str) -> str:
    return " ".join(
        re.sub(r"(?<=[a-z])-(?=[a-z])|[,:](?!\d)|[*_]", " ", text).rstrip(".!।").split()
    )


def _same_number(text: str, shown: str) -> bool:
    if len(text) > _LONGEST_NUMBER:
        return False
    one, other = read_numeral(text), read_numeral(shown)
    return bool(one and other and set(_plain_values(one)) & set(_plain_values(other)))
