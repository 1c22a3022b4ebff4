"""The section Numbers: what is drawn, what is worked out from it, and what must hold."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from fractions import Fraction
from keyword import iskeyword
from typing import Any

from mlgen.questions.own.formulas import CONSTANTS, FUNCTIONS, Formula
from mlgen.questions.own.sections import Passage
from mlgen.solver.draws import Draw
from mlgen.solver.givens import Givens
from mlgen.support.errors import suggestion

Cell = int | Fraction | str

NAME = r"[A-Za-z][A-Za-z0-9_]*"
_NUMBER = r"[-+−]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})"
_RANGE = re.compile(
    rf"(?:from )?({_NUMBER}) *(?:to|\.\.) *({_NUMBER})(?:,? (?:by|step|in steps of) ({_NUMBER}))?",
    re.IGNORECASE,
)
_LIST = re.compile(r"one of:? +(.+)|\[(.+)\]", re.IGNORECASE)
_CONDITION = re.compile(r"(?:require|condition|where):? +(.+)", re.IGNORECASE)
_MOST_NAMES = 100
_SAME_BUT_FOR_A_TYPO = 0.7


@dataclass(frozen=True)
class Range:
    names: tuple[str]
    low: Fraction
    step: Fraction
    size: int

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

    @property
    def size(self) -> int:
        return len(self.rows)

    @property
    def types(self) -> list[type]:
        return [type(cell) for cell in self.rows[0]]

    def draw(self, random: Draw) -> Sequence[Cell]:
        return random.choice(self.rows)

    def corrected(self, stored: Sequence[object]) -> Sequence[object]:
        """The row that a paper has, as it reads since a typo was mended."""

        def text(row: Sequence[Any]) -> str:
            return " ".join(cell if isinstance(cell, str) else f"{float(cell):g}" for cell in row)

        def likeness(row: Sequence[object]) -> float:
            return SequenceMatcher(None, text(row), text(stored)).ratio()

        nearest = max(self.rows, key=likeness)
        has_words = str in self.types
        return nearest if has_words and likeness(nearest) >= _SAME_BUT_FOR_A_TYPO else stored


@dataclass(frozen=True)
class Definition:
    formula: Formula
    # Printed above its line of the key.
    reason: str


@dataclass
class Numbers:
    draws: list[Range | Rows] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    conditions: list[Formula] = field(default_factory=list)

    @property
    def drawn_names(self) -> list[str]:
        return [name for draw in self.draws for name in draw.names]

    @property
    def combinations(self) -> int:
        return math.prod(draw.size for draw in self.draws)

    def read(self, section: Passage) -> None:
        table: list[Passage] = []
        for line in (*section.lines(), Passage(section.file, 0, "```")):
            if table and (not line.text.startswith("|") or line.line > table[-1].line + 1):
                self._add(table[0], _table(table))
                table = []
            if line.text.startswith("|"):
                table.append(line)
            elif not line.text.startswith(("```", "~~~")):
                self._read_line(line)

    def define(self, name: str, formula: Formula, reason: str) -> None:
        self.check_names(formula)
        self._claim(formula.place, name)
        self.definitions[name] = Definition(formula, reason)

    def check_names(self, formula: Formula) -> Formula:
        known = [*self.drawn_names, *self.definitions, *CONSTANTS]
        for name in formula.names:
            if name not in known:
                hint = " Write exp(1)." if name == "e" else suggestion(name, known)
                advice = hint or " Give it a value further up, under ## Numbers."
                raise formula.place.error(f"'{name}' has no value.{advice}")
        return formula

    def behind(self, names: Sequence[str], stop: Sequence[str] = ()) -> set[str]:
        """These names and all that they are worked out from, going no further than `stop`."""
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                if name in self.definitions and name not in stop:
                    waiting += self.definitions[name].formula.names
        return found

    def corrected(self, stored: Mapping[str, object]) -> dict[str, object]:
        mended = dict(stored)
        for draw in self.draws:
            if isinstance(draw, Rows) and stored.keys() >= set(draw.names):
                row = draw.corrected([stored[name] for name in draw.names])
                mended |= zip(draw.names, row, strict=True)
        return mended

    def _read_line(self, line: Passage) -> None:
        text, reason = without_reason(line.text)
        if condition := _CONDITION.fullmatch(text):
            self.conditions.append(self.check_names(Formula(line, condition[1])))
        elif not (named := re.fullmatch(rf"({NAME}) *[=:] *(.+)", text)):
            raise line.error(
                "write a line such as `n = 20 to 80 by 5`, `p = one of 0.1, 0.2`, "
                "`se = sqrt(p / n)` or `require n * p > 5`."
            )
        elif ends := _RANGE.fullmatch(named[2]):
            self._add(line, _range(line, named[1], *ends.groups()))
        elif listed := _LIST.fullmatch(named[2]):
            self._add(line, _list(line, named[1], listed[1] or listed[2]))
        else:
            self.define(named[1], Formula(line, named[2]), reason)

    def _add(self, place: Passage, draw: Range | Rows) -> None:
        for name in draw.names:
            self._claim(place, name)
        self.draws.append(draw)

    def _claim(self, place: Passage, name: str) -> None:
        taken = [*self.drawn_names, *self.definitions]
        is_reserved = name in FUNCTIONS.keys() - {"mean", "sum"} or name in ("true", "false")
        if is_reserved or hasattr(Givens, name) or (iskeyword(name) and name != "lambda"):
            raise place.error(f"'{name}' cannot be a name. Choose another.")
        if name in taken:
            raise place.error(f"'{name}' has a value already. Choose another name.")
        if len(taken) == _MOST_NAMES:
            raise place.error(f"a question may have {_MOST_NAMES} names.")


def without_reason(line: str) -> tuple[str, str]:
    """A line's text, without any list mark, and what follows its #."""
    text, _, reason = line.partition(" #")
    return re.sub(r"^[-*+] +", "", text).strip(" `"), reason.strip()


def _exact(text: str) -> Fraction:
    return Fraction(text.replace("−", "-"))


def _range(line: Passage, name: str, low: str, high: str, step: str | None) -> Range:
    places = max(len(end.partition(".")[2]) for end in (low, high))
    size = _exact(step) if step else Fraction(1, 10**places)
    if size <= 0 or _exact(high) < _exact(low):
        raise line.error("a range goes from a smaller number to a larger, by a step above 0.")
    return Range((name,), _exact(low), size, (_exact(high) - _exact(low)) // size + 1)


def _list(line: Passage, name: str, text: str) -> Rows:
    if ";" not in text and re.search(r"\d,\d", text) and ", " in text:
        raise line.error("write decimals with a point, and a space after each comma of the list.")
    cells = [each.strip(" \"'“”") for each in text.split(";" if ";" in text else ",")]
    return Rows((name,), list(zip(_column(line, name, cells), strict=True)))


def _table(lines: Sequence[Passage]) -> Rows:
    (names, *rows) = [
        [cell.strip() for cell in re.split(r"(?<!\\)\|", line.text.strip("|"))]
        for line in lines
        if not re.fullmatch(r"[-:| ]+", line.text)
    ] or [[]]
    is_named = all(re.fullmatch(NAME, name) for name in names) and len({*names}) == len(names)
    if not rows or not is_named or any(len(row) != len(names) for row in rows):
        raise lines[0].error(
            "a table needs a different one-word name over each column, and rows of that length."
        )
    columns = [
        _column(lines[0], *each) for each in zip(names, zip(*rows, strict=True), strict=True)
    ]
    return Rows(tuple(names), list(zip(*columns, strict=True)))


def _column(place: Passage, name: str, cells: Sequence[str]) -> Iterator[Cell]:
    """All of one type: whole numbers, exact decimals or text."""
    if not all(cells):
        raise place.error(f"one of the values of '{name}' is empty.")
    if not all(re.fullmatch(rf"{_NUMBER}|-?\d{{1,15}}/[1-9]\d{{0,14}}", cell) for cell in cells):
        return iter(cells)
    numbers = [*map(_exact, cells)]
    is_whole = not any("." in cell or "/" in cell for cell in cells)
    return map(int, numbers) if is_whole else iter(numbers)
