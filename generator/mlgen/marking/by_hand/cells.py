"""What a marker typed in one cell: points, or the letters of a rubric's items."""

import re

from mlgen.marking.numerals import DATE, read_numeral
from mlgen.marking.reading.numbers import DAYS_OF_1930
from mlgen.support.typed_text import tidied

_NUMBER = re.compile(r"([-+]?[\d.,]+|(?:\d+ )?\d/\d)(?: ?(?:p(?:oin)?ts?|marks?))?")
_BETWEEN_LETTERS = re.compile(r"\band\b|[\s,;+&.]")


class CellError(Exception):
    """What is wrong with a cell, in words that follow its column's name."""


def points_in(typed: str, full: float) -> float | None:
    """None if it is no number. It may be over the maximum."""
    text = tidied(typed[:100])
    if text == "full":
        return full
    if re.fullmatch(r"[\d.,]+ ?/ ?[\d.,]+", typed):
        raise CellError("has a slash, which may mean a fraction or 'out of'. Type the points alone")
    found = _NUMBER.fullmatch(text)
    numeral = read_numeral(found[1]) if found else None
    points = min(numeral.values) if numeral else None
    if DATE.match(text) or (points or 0) >= DAYS_OF_1930:
        raise CellError("has a date, which a spreadsheet makes of 1/2 or 1.5. Type the points anew")
    if points is not None and points < 0:
        raise CellError("cannot be negative. Type the points earned")
    return points


def letters_in(typed: str) -> list[str] | None:
    """None if they are no list of letters. Run together, they must not look like a word."""
    text = tidied(typed[:100])
    if text == "none":
        return []
    runs = _BETWEEN_LETTERS.sub(" ", text).upper().split()
    letters = [*"".join(runs)]
    is_list = re.fullmatch("[A-Z]+", "".join(runs)) and len(set(letters)) == len(letters)
    return sorted(letters) if is_list and all([*run] == sorted(run) for run in runs) else None
