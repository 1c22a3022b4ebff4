"""The section Numbers: what is drawn, what is worked out from it, and what must hold."""

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from keyword import iskeyword

from mlgen.expressions.tree import Tree, size_of, substituted
from mlgen.questions.own.draws import NAME, Range, Rows, read_draw, read_table
from mlgen.questions.own.formulas import Formula
from mlgen.questions.own.functions import CONSTANTS, FUNCTIONS
from mlgen.questions.own.passage import FENCES, Passage, without_reason
from mlgen.questions.own.symbols import SYMBOL_LINE, Declared, read_symbols
from mlgen.solver.givens import Givens
from mlgen.support.errors import suggestion

_CONDITION = re.compile(r"(?:require|condition|where):? (.+)", re.IGNORECASE)
_DASHED = re.compile(r"(\d+(?:\.\d+)?) ?[-–] ?(\d+(?:\.\d+)?)")
_MOST_NAMES = 100
# Keeps the working within Python's limit on calls within calls.
_DEEPEST = 130
_LARGEST_EXPRESSION = 200
_RESERVED = {"true", "false"} | FUNCTIONS.keys() - {"mean", "sum", "round"}


@dataclass(frozen=True)
class Definition:
    formula: Formula
    # Printed above its line of the key.
    reason: str
    # Of its formula with all that it is worked out from.
    depth: int


@dataclass
class Numbers:
    draws: list[Range | Rows] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    conditions: list[Formula] = field(default_factory=list)
    symbols: dict[str, Declared] = field(default_factory=dict)
    # The answers that are formulas in those symbols, and have names.
    expressions: dict[str, Tree] = field(default_factory=dict)
    _used: set[str] = field(default_factory=set)

    @property
    def drawn_names(self) -> list[str]:
        return [name for draw in self.draws for name in draw.names]

    @property
    def names(self) -> list[str]:
        return [*self.drawn_names, *self.definitions]

    @property
    def names_in_expressions(self) -> tuple[str, ...]:
        return (*self.names, *self.symbols, *self.expressions)

    @property
    def combinations(self) -> int:
        """Of numbers; words do not count."""
        return math.prod(draw.size for draw in self.draws if {*draw.types} != {str})

    def read(self, section: Passage) -> None:
        table: list[Passage] = []
        for line in (*section.lines(), Passage(section.file, 0, "```")):
            if table and (not line.text.startswith("|") or line.line > table[-1].line + 1):
                self._add(table[0], read_table(table))
                table = []
            if line.text.startswith("|"):
                table.append(line)
            elif not line.text.startswith((*FENCES, "#")):
                self._read_line(line)

    def define(self, name: str, formula: Formula, reason: str) -> None:
        if formula.is_equation:
            raise formula.place.error("write one = on a line. To test for equality, write ==.")
        self.check_names(formula)
        self._claim(formula.place, name)
        below = [self.definitions[each].depth for each in self.definitions.keys() & formula.names]
        if (depth := formula.depth + 1 + max(below, default=0)) > _DEEPEST:
            raise formula.place.error("this rests on too long a chain of steps. Shorten it.")
        self.definitions[name] = Definition(formula, reason, depth)

    def define_expression(self, place: Passage, name: str, tree: Tree) -> None:
        self._claim(place, name)
        self.expressions[name] = tree

    def in_symbols(self, place: Passage, tree: Tree) -> Tree:
        """With each earlier answer written out."""
        if size_of(tree := substituted(tree, self.expressions)) > _LARGEST_EXPRESSION:
            raise place.error("with the earlier answers written out, this is too long to type.")
        return tree

    def check_names(self, formula: Formula) -> Formula:
        known = [*self.names, *CONSTANTS]
        for name in formula.names:
            if name not in known:
                hint = " Write exp(1)." if name == "e" else suggestion(name, known)
                advice = hint or " Give it a value further up, under ## Numbers."
                raise formula.place.error(f"'{name}' has no value.{advice}")
        self._used.update(formula.names)
        return formula

    def behind(self, names: Iterable[str], stop: Collection[str] = ()) -> set[str]:
        """These names and all that they are worked out from, going no further than `stop`."""
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                if name in self.definitions and name not in stop:
                    waiting += self.definitions[name].formula.names
        return found

    def places(self, formula: Formula, value: object) -> int:
        """The decimals to print: those that it was written with, or is rounded to."""
        name = formula.name or ""
        for draw in self.draws:
            if name in draw.names:
                return draw.places_of(name, value)
        return (self.definitions[name].formula if name in self.definitions else formula).places

    def corrected(self, stored: Mapping[str, object]) -> dict[str, object]:
        mended = dict(stored)
        for draw in self.draws:
            if isinstance(draw, Rows) and stored.keys() >= set(draw.names):
                row = draw.corrected([stored[name] for name in draw.names])
                mended |= zip(draw.names, row, strict=True)
        return mended

    def _read_line(self, line: Passage) -> None:
        text, reason = without_reason(line.text)
        named = re.fullmatch(rf"({NAME}) ?[=:] ?(.+)", text)
        if (condition := _CONDITION.fullmatch(text)) and not condition[1].startswith("="):
            if len(self.conditions) == _MOST_NAMES:
                raise line.error(f"a question may have {_MOST_NAMES} conditions.")
            self.conditions.append(self.check_names(Formula(line, condition[1])))
        elif declared := SYMBOL_LINE.fullmatch(text):
            for each in read_symbols(line, declared[1], self.names_in_expressions):
                self._claim(line, each.symbol.name)
                self.symbols[each.symbol.name] = each
        elif not named:
            raise line.error(
                "write a line such as `n = 20 to 80 by 5`, `p = one of 0.1, 0.2`, "
                "`se = sqrt(p / n)` or `require n * p > 5`. To go on with the question's text, "
                "put a heading ## Question above it."
            )
        elif draw := read_draw(line, named[1], named[2]):
            self._add(line, draw)
        elif ends := dashed_range(named[2]):
            raise line.error(
                f"for a range, write {ends[0]} to {ends[1]}. To subtract, add brackets."
            )
        else:
            self.define(named[1], Formula(line, named[2]), reason)

    def _add(self, place: Passage, draw: Range | Rows) -> None:
        for name in draw.names:
            self._claim(place, name)
        self.draws.append(draw)

    def _claim(self, place: Passage, name: str) -> None:
        if name in _RESERVED or hasattr(Givens, name) or (iskeyword(name) and name != "lambda"):
            raise place.error(f"'{name}' cannot be a name. Choose another.")
        if name in self.names_in_expressions or name in self._used:
            raise place.error(f"'{name}' has a value already. Choose another name.")
        if len(self.names_in_expressions) >= _MOST_NAMES:
            raise place.error(f"a question may have {_MOST_NAMES} names.")


def dashed_range(text: str) -> tuple[str, str] | None:
    """The ends of a range such as 1-10, which a formula would take for a subtraction."""
    found = _DASHED.fullmatch(text.strip())
    return (found[1], found[2]) if found and float(found[1]) < float(found[2]) else None
