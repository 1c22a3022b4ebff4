"""An expression as TeX, in symbols or with its numbers put in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, Symbol
from mlgen.solver.matrix import Matrix
from mlgen.solver.numbers import given_tex

# A numerator of more characters than this is written inline, where a line can break it.
_LONGEST_NUMERATOR = 110
_LONGEST_EXPONENT = 24
_TALL = re.compile(r"\\frac|\\begin|\\sum|\\binom")
_WHOLE_FRACTION = re.compile(r"(?<![/(])\\frac\{(\d+)\}\{(\d+)\}")
_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\\lVert.*?\\rVert")


class Binding(IntEnum):
    SUM = 1
    SLASH = 2
    PRODUCT = 3
    FRACTION = 4
    POWER = 5
    ATOM = 6


class Tex(NamedTuple):
    text: str
    binding: Binding

    def at_least(self, binding: Binding) -> str:
        return self.text if self.binding >= binding else _bracket(self.text)

    def following(self, binding: Binding) -> str:
        """As written after an operator, where a leading minus needs brackets too."""
        return _bracket(self.text) if self.text.startswith("-") else self.at_least(binding)


@dataclass(frozen=True)
class Printer:
    """Prints a tree. `leaf` gives each leaf's TeX; `symbolic` picks formula or numbers."""

    leaf: Callable[[Num], str]
    symbolic: bool

    def tex(self, expression: Num | Matrix, small: bool = False) -> Tex:
        """`small` is for the inside of a fraction or exponent, where a slash reads better."""
        if isinstance(expression, Matrix):
            return self._matrix(expression)
        operation, operands = expression.operation, expression.operands
        match operation:
            case None:
                return _classified(self.leaf(expression))
            case ops.WRITTEN if self.symbolic:
                return _classified(expression.note)
            case ops.WRITTEN:
                return self.tex(operands[0], small)
            case ops.SUM:
                return self._sigma(expression, small) or self._joined("+", operands, small)
            case ops.SUBTRACT:
                return self._joined("-", operands, small)
            case ops.MULTIPLY:
                return self._product(self.tex(operands[0], small), self.tex(operands[1], small))
            case ops.DIVIDE:
                return self._quotient(operands[0], operands[1], small)
            case ops.NEGATE:
                negated = self.tex(operands[0], small)
                return negated if negated.text == "0" else _negated(negated)
            case ops.POWER:
                base = self.tex(operands[0], small).following(Binding.ATOM)
                return Tex(f"{base}^{{{self.tex(operands[1], True).text}}}", Binding.POWER)
            case _:
                return self._function(operation, operands, small)

    def generalised(
        self, letter: str, position: int, varies: Callable[[Symbol], bool]
    ) -> "Printer":
        """Writes the index of each symbol that varies as the letter, which is at `position`."""

        def leaf(of: Num) -> str:
            if of.symbol is None or not varies(of.symbol):
                return self.leaf(of)
            offset = of.symbol.position - position
            return of.symbol.with_index(f"{letter}{offset:+d}" if offset else letter)

        return Printer(leaf, True)

    def _joined(self, sign: str, terms: Sequence[Num | Matrix], small: bool = False) -> Tex:
        first, *rest = (self.tex(term, small) for term in terms)
        if not rest:
            return first
        least = Binding.SUM if sign == "+" else Binding.SLASH
        texts = [first.text, *(term.following(least) for term in rest)]
        return Tex(f" {sign} ".join(texts), Binding.SUM)

    def _product(self, left: Tex, right: Tex) -> Tex:
        first, second = left.at_least(Binding.PRODUCT), right.following(Binding.PRODUCT)
        if second.startswith(r"\begin"):
            sign = " "
        elif self.symbolic and not re.match(r"\d|\\frac\{\d+\}\{\d+\}", second):
            sign = r" \cdot " if second.startswith(r"\frac") and first[-1].isdigit() else r"\,"
        else:
            sign = r" \times "
        return Tex(first + sign + second, Binding.PRODUCT)

    def _quotient(self, top: Num, bottom: Num, small: bool) -> Tex:
        above, below = self.tex(top, True), self.tex(bottom, True)
        too_long = not self.symbolic and len(above.text) > _LONGEST_NUMERATOR
        if small or too_long:
            text = f"{above.at_least(Binding.PRODUCT)}/{below.following(Binding.POWER)}"
            return Tex(text, Binding.SLASH)
        return Tex(rf"\frac{{{above.text}}}{{{below.text}}}", Binding.FRACTION)

    def _function(self, operation: ops.Operation, operands: Sequence[Num], small: bool) -> Tex:
        if operation is ops.EXP:
            exponent = self.tex(operands[0], True).text
            if len(exponent) <= _LONGEST_EXPONENT and "/" not in exponent:
                return Tex(f"e^{{{exponent}}}", Binding.POWER)
        texts = [self.tex(operand, small).text for operand in operands]
        if operation.tex.endswith("(%s)"):
            call = operation.tex.removesuffix("(%s)") + _bracket(r",\ ".join(texts))
            return Tex(call, Binding.POWER)
        fenced = operation.tex.startswith((r"\left", r"\binom"))
        return Tex(operation.tex % tuple(texts), Binding.ATOM if fenced else Binding.POWER)

    def _sigma(self, expression: Num, small: bool) -> Tex | None:
        """The sum as one general term, if its terms differ only in their index."""
        if not (self.symbolic and expression.note):
            return None
        symbols = [_series_symbols(term) for term in expression.operands]
        shared = set.intersection(*map(set, symbols)) if len(symbols) > 1 else set()
        forms = set()
        for term, own in zip(expression.operands, symbols, strict=True):
            varying = [symbol for symbol in own if symbol not in shared]
            anchor = max((symbol.position for symbol in varying), default=0)
            general = self.generalised(expression.note[0], anchor, varying.__contains__)
            forms.add(general.tex(term, small).following(Binding.SLASH))
        if len(forms) != 1:
            return None
        return Tex(rf"\sum_{{{expression.note}}} {forms.pop()}", Binding.PRODUCT)

    def _matrix(self, of: Matrix) -> Tex:
        if of.operation in ("+", "-"):
            return self._joined(of.operation, of.operands)
        operands = [self.tex(operand) for operand in of.operands]
        match of.operation:
            case "*" | "@":
                return self._product(*operands)
            case "/":
                scale = Tex(rf"\frac{{1}}{{{operands[1].text}}}", Binding.FRACTION)
                return self._product(scale, operands[0])
            case "negate":
                return _negated(operands[0])
            case "transpose" if self.symbolic:
                return Tex(operands[0].at_least(Binding.ATOM) + r"^{\top}", Binding.POWER)
        if self.symbolic and of.symbol:
            return _classified(of.symbol.tex)
        rows = of.cells.reshape(len(of), -1)
        cells = [[self.tex(cell, small=True).text for cell in row] for row in rows]
        return Tex(matrix_tex(cells), Binding.ATOM)


_FORMULAS = Printer(lambda leaf: leaf.symbol.tex if leaf.symbol else given_tex(leaf.value), True)


def formula_tex(expression: Num | Matrix) -> str:
    return _FORMULAS.tex(expression).text


def factor_tex(expression: Num | Matrix) -> str:
    """The formula, in brackets unless it can stand in a product as it is."""
    return _FORMULAS.tex(expression).following(Binding.FRACTION)


def general_tex(expression: Num | Matrix, letter: str, position: int) -> str:
    """The formula of a table's row, with a letter for the row's index."""
    return _FORMULAS.generalised(letter, position, lambda each: each.in_series).tex(expression).text


def matrix_tex(rows: Sequence[Sequence[str]]) -> str:
    body = with_slashes(r" \\ ".join(" & ".join(row) for row in rows))
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def with_slashes(tex: str) -> str:
    """For matrices and the run of the text, where stacked fractions would be tiny."""
    return _WHOLE_FRACTION.sub(r"\1/\2", tex) if r"\frac" in tex else tex


def _series_symbols(term: Num) -> list[Symbol]:
    return [node.symbol for node in term.nodes() if node.symbol and node.symbol.in_series]


def _negated(operand: Tex) -> Tex:
    binding = Binding.SLASH if operand.binding is Binding.SLASH else Binding.PRODUCT
    return Tex("-" + operand.following(Binding.SLASH), binding)


def _bracket(text: str) -> str:
    return rf"\left({text}\right)" if _TALL.search(text) else f"({text})"


@lru_cache(maxsize=4096)
def _classified(text: str) -> Tex:
    """How tightly a number or a piece of an author's TeX holds together."""
    if text.replace(".", "").isalnum():
        return Tex(text, Binding.ATOM)
    outline, count = text, 1
    while count:
        outline, count = _GROUP.subn("@", outline)
    if re.search(r"[^_^][-+]", outline):
        return Tex(text, Binding.SUM)
    if "/" in outline:
        return Tex(text, Binding.SLASH)
    if re.search(r"\\times|\\cdot|\\sum|\\det|\\operatorname@ |^-", outline):
        return Tex(text, Binding.PRODUCT)
    if r"\frac" in outline:
        return Tex(text, Binding.FRACTION)
    return Tex(text, Binding.POWER if "^" in outline or "'" in outline else Binding.ATOM)
