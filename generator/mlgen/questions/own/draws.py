"""What a paper draws: a number from a range, a value from a list, or a row of a table."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from fractions import Fraction
from typing import Any

from mlgen.questions.own.passage import Passage
from mlgen.solver.draws import Draw

Cell = int | Fraction | str

NAME = r"[A-Za-z][A-Za-z0-9_]*"
_NUMBER = r"[-+−–]?(?:[0-9]{1,15}(?:\.[0-9]{1,15})?|\.[0-9]{1,15})(?:[eE][-+]?[0-9]{1,2})?"
_CELL = re.compile(rf"{_NUMBER}|[-−–]?[0-9]{{1,9}}/[1-9][0-9]{{0,8}}")
_RANGE = re.compile(
    rf"(?:from )?({_NUMBER}) ?(?:to|\.\.\.?|…) ?({_NUMBER})"
    rf"(?:,? (?:by|step|in steps of) ({_NUMBER}))?",
    re.IGNORECASE,
)
_LIST = re.compile(r"one of:? (.+)|\[(.+)\]", re.IGNORECASE)
_NOT_ONE_VALUE = re.compile(rf"(?:or|and) .+|\.\.\.|…|{_NUMBER}(?: (?:or |and |to )?{_NUMBER})+")
_MOST_ROWS, _LARGEST, _FINEST = 500, 10**15, 10**20
_SAME_BUT_FOR_A_TYPO = 0.7


@dataclass(frozen=True)
class Range:
    names: tuple[str]
    low: Fraction
    step: Fraction
    size: int
    places: int

    def places_of(self, _name: str, _value: object) -> int:
        return self.places

    @property
    def types(self) -> list[type]:
        return [int if self.low.denominator == self.step.denominator == 1 else Fraction]

    def draw(self, random: Draw) -> Sequence[Cell]:
        return [self.types[0](self.low + self.step * random.integer(0, self.size - 1))]


@dataclass(frozen=True)
class Rows:
    """A table, of which one row is drawn. A list is a table with one column."""

    names: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    # The same cells, as the file has them.
    typed: Sequence[Sequence[str]]

    def places_of(self, name: str, value: object) -> int:
        at, pairs = self.names.index(name), zip(self.rows, self.typed, strict=True)
        return max((_places(typed[at]) for row, typed in pairs if row[at] == value), default=0)

    @property
    def size(self) -> int:
        return len(set(self.rows))

    @property
    def types(self) -> list[type]:
        return [type(cell) for cell in self.rows[0]]

    def draw(self, random: Draw) -> Sequence[Cell]:
        return random.choice(self.rows)

    def tells(self, known: set[str], name: str) -> bool:
        """Whether these columns leave one value for that one."""
        places = [at for at, each in enumerate(self.names) if each in known]
        told = {(tuple(row[at] for at in places), row[self.names.index(name)]) for row in self.rows}
        return bool(places) and len(told) == len(dict(told))

    def corrected(self, stored: Sequence[object]) -> Sequence[object]:
        """The row that a paper has, as it reads since a typo was mended."""

        def text(row: Sequence[Any]) -> str:
            pairs = zip(row, self.types, strict=True)
            return " ".join(
                f"{float(Fraction(cell)):g}"
                if _CELL.fullmatch(str(cell)) and kind is not str
                else str(cell)
                for cell, kind in pairs
            )

        def likeness(row: Sequence[object]) -> float:
            return SequenceMatcher(None, text(row), text(stored)).ratio()

        nearest = max(self.rows, key=likeness)
        has_words = str in self.types
        return nearest if has_words and likeness(nearest) >= _SAME_BUT_FOR_A_TYPO else stored


def read_draw(line: Passage, name: str, text: str) -> Range | Rows | None:
    """None if the text is neither a range nor a list."""
    if ends := _RANGE.fullmatch(text):
        return _range(line, name, *ends.groups())
    listed = _LIST.fullmatch(text)
    return _list(line, name, listed[1] or listed[2]) if listed else None


def read_table(lines: Sequence[Passage]) -> Rows:
    rows = [
        (line, [each.strip() for each in re.split(r"(?<!\\)\|", line.text[1:].removesuffix("|"))])
        for line in lines
        if not re.fullmatch(r"[-:| ]+", line.text)
    ]
    names = rows[0][1] if rows else []
    is_named = all(re.fullmatch(NAME, name) for name in names) and len({*names}) == len(names)
    if not is_named or not 0 < len(rows) - 1 <= _MOST_ROWS:
        raise lines[0].error(
            f"a table needs a different one-word name over each column, and 1 to {_MOST_ROWS} rows."
        )
    for line, row in rows:
        if len(row) != len(names) or not all(row):
            raise line.error(f"give this row {len(names)} values, one for each column.")
    typed = [row for _, row in rows[1:]]
    columns = (_column(lines[0], each) for each in zip(*typed, strict=True))
    return Rows(tuple(names), list(zip(*columns, strict=True)), typed)


def _places(typed: str) -> int:
    found = re.search(r"\.(\d+)$", typed)
    return len(found[1]) if found else 0


def _exact(place: Passage, text: str) -> Fraction:
    number = Fraction(_signed(text))
    if abs(number) > _LARGEST or number.denominator > _FINEST:
        raise place.error(f"'{text}' is too large or too fine to draw. Use another unit.")
    return number


def _signed(text: str) -> str:
    return re.sub("[−–]", "-", text)


def _range(line: Passage, name: str, low: str, high: str, step: str | None) -> Range:
    places = max(0, *(-int(Decimal(_signed(end)).as_tuple().exponent) for end in (low, high)))
    start, end, size = (_exact(line, each) for each in (low, high, step or f"1e-{places}"))
    if size <= 0 or end < start or size > end - start > 0:
        raise line.error("a range goes from a smaller number to a larger, by a step that fits.")
    written = max(map(_places, (low, high, step or "")))
    # With 1e-3 as an end or a step, the decimals that were written may be too few.
    is_enough = all((each * 10**written).denominator == 1 for each in (start, size))
    return Range((name,), start, size, (end - start) // size + 1, written * is_enough)


def _list(line: Passage, name: str, text: str) -> Rows:
    is_unclear = ", " in text or re.search(r"\d,0\d|^\d+,\d+$", text)
    if ";" not in text and re.search(r"\d,\d", text) and is_unclear:
        raise line.error(
            "write decimals with a point, thousands with no comma, and a space after each comma "
            "of the list."
        )
    plain = re.sub("[“”]", '"', text)
    (typed,) = csv.reader([plain], delimiter=";" if ";" in text else ",", skipinitialspace=True)
    cells = [re.sub(r"^'(.*)'$", r"\1", each.strip()) for each in typed]
    if not all(cells) or any(map(_NOT_ONE_VALUE.fullmatch, cells)):
        raise line.error("write out every value, with only a comma between them, as in 2, 4, 8.")
    return Rows((name,), list(zip(_column(line, cells), strict=True)), [[x] for x in cells])


def _column(place: Passage, cells: Sequence[str]) -> Iterator[Cell]:
    """All of one type: whole numbers, exact decimals or text."""
    if not all(map(_CELL.fullmatch, cells)):
        return iter(cells)
    numbers = [_exact(place, cell) for cell in cells]
    return iter(numbers) if re.search("[./eE]", "".join(cells)) else map(int, numbers)
