"""A result as an expression in one unknown, found by comparing two runs of the solver."""

from collections.abc import Sequence
from typing import NamedTuple

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num, Symbol, apply
from mlgen.solver.functions import total, written
from mlgen.solver.matrix import cells_of
from mlgen.solver.numbers import Value
from mlgen.solver.printed_lines import Operands
from mlgen.solver.rounding import USUAL_DIGITS
from mlgen.solver.sheet_entries import Calculation
from mlgen.solver.tex import Printer
from mlgen.solver.work import Sheet, Work


class UnsuitedError(Exception):
    """Why these numbers give no fair question that can be solved by hand."""


class Run(NamedTuple):
    """The solver's work with one value in place of the unknown."""

    value: Value
    sheet: Sheet
    result: Num
    equals: Num | None


class Equation:
    """Only what holds the unknown is an operation in `result`. `work` adds up all the rest.

    A step that holds it is `written` under its symbol, so that the key can go step by step.
    """

    def __init__(self, low: Run, high: Run, symbol: str, work: Work) -> None:
        self._runs, self._work, self.ends = (low, high), work, (low.value, high.value)
        self.unknown = Num(low.value, symbol=Symbol(symbol))
        # The steps that are needed, in order: those without the unknown, and those with it.
        self.known: dict[Calculation, None] = {}
        self.holding: dict[Calculation, Num] = {}
        self._traced: dict[int, Num] = {}
        self._holders = {id(self.unknown): self.unknown}
        self.result = self._trace(low.result, high.result)
        if not self.holds(self.result):
            raise UnsuitedError("the result is the same at both ends of the range")
        self.equals = None
        if low.equals is not None and high.equals is not None:
            if self.holds(equals := self._trace(low.equals, high.equals)):
                raise UnsuitedError("'equals' depends on the unknown; move it into 'result'")
            self.equals = self.worked_out(equals)

    def holds(self, node: Num) -> bool:
        return id(node) in self._holders

    def at(self, value: Value, node: Num | None = None) -> Value:
        tree = self.result if node is None else node
        return tree.evaluate(lambda leaf: value if leaf is self.unknown else leaf.value)

    def at_ends(self, node: Num | None = None) -> list[Value]:
        return sorted(self.at(end, node) for end in self.ends)

    def with_value(self, value: Value, node: Num) -> Num:
        if not node.operation:
            return Num(value) if node is self.unknown else node
        return apply(node.operation, *(self.with_value(value, each) for each in node.operands))

    def tex(self, node: Num) -> str:
        """With numbers for all but the unknown and the steps that hold it."""

        def leaf(of: Num) -> str:
            return of.symbol.tex if of.symbol and self.holds(of) else Operands(USUAL_DIGITS).tex(of)

        return Printer(leaf, symbolic=True).tex(node).text

    def worked_out(self, known: Num) -> Num:
        return self._work.step("known", "", known) if known.operation else known

    def applied(self, operation: ops.Operation, *operands: Num) -> Num:
        """As one would write it: known parts worked out, and no `0 x`, `1 x` or `+ (-x)`."""
        if operation is ops.SUM:
            return self._sum(operands)
        if operation is ops.WRITTEN:
            return operands[0]
        first, *rest = (each if self.holds(each) else self.worked_out(each) for each in operands)
        if operation is ops.SUBTRACT and not self.holds(rest[0]):
            return self._sum([first, -rest[0]])
        if operation is ops.MULTIPLY and self.holds(first) != self.holds(rest[0]):
            first, *rest = sorted([first, *rest], key=self.holds)
            if rest[0].operation is ops.NEGATE:
                return self.applied(operation, -first, rest[0].operands[0])
            if first.value in (0, 1):
                return rest[0] if first.value else first
            if first.value == -1:
                return self.applied(ops.NEGATE, rest[0])
        return self._holding(apply(operation, first, *rest))

    def _sum(self, terms: Sequence[Num]) -> Num:
        spread = [
            x for each in terms for x in (each.operands if each.operation is ops.SUM else [each])
        ]
        known = self.worked_out(total(each for each in spread if not self.holds(each)))
        held = [*filter(self.holds, spread)]
        if not held:
            return known
        is_known_first = known.value > 0 and not held[1:] and self._size(held[0]) is not None
        result, *rest = [known, *held] if is_known_first else [*held, *[known] * bool(known.value)]
        for term in rest:
            size = self._size(term)
            result = self._holding(result + term if size is None else result - size)
        return result

    def _size(self, term: Num) -> Num | None:
        """The term without its minus sign, if it has one."""
        if not self.holds(term):
            return self.worked_out(-term) if term.value < 0 else None
        if term.operation is ops.NEGATE:
            return term.operands[0]
        if term.operation is ops.MULTIPLY and not self.holds(factor := term.operands[0]):
            return (
                self.applied(ops.MULTIPLY, -factor, term.operands[1]) if factor.value < 0 else None
            )
        return None

    def _holding(self, node: Num) -> Num:
        self._holders[id(node)] = node
        return node

    def _trace(self, low: Num, high: Num) -> Num:
        """What is shared stays shared, so that it can be solved for as a whole."""
        if id(low) not in self._traced:
            self._traced[id(low)] = self._compared(low, high)
        return self._traced[id(low)]

    def _compared(self, low: Num, high: Num) -> Num:
        shapes = [(each.key, each.operation, len(each.operands)) for each in (low, high)]
        if shapes[0] != shapes[1]:
            raise UnsuitedError("the working takes another course at each end of the range")
        if low.key:
            return self._step(low)
        if not low.operation:
            if low.value == high.value:
                return low
            if (low.value, high.value) != self.ends:
                raise UnsuitedError("the solver computes with the unknown outside its steps")
            return self.unknown
        operands = [*map(self._trace, low.operands, high.operands)]
        if not any(map(self.holds, operands)):
            is_same = all(a is b for a, b in zip(operands, low.operands, strict=True))
            return low if is_same else apply(low.operation, *operands, note=low.note)
        if low.operation is ops.ABSOLUTE:
            is_negative = self.sign_of(operands[0]) < 0
            return self.applied(ops.NEGATE, operands[0]) if is_negative else operands[0]
        return self.applied(low.operation, *operands)

    def sign_of(self, node: Num) -> int:
        least, most = self.at_ends(node)
        if least < 0 < most:
            raise UnsuitedError("a square or a size could hide either sign within the range")
        return 1 if most > 0 else -1

    def _step(self, result: Num) -> Num:
        assert result.key
        name, use, cell = result.key
        low, high = (run.sheet.steps[name][use] for run in self._runs)
        assert isinstance(low, Calculation)
        assert isinstance(high, Calculation)
        inner = self._trace(*(cells_of(each.expression)[cell] for each in (low, high)))
        if not self.holds(inner):
            if low.value != high.value:  # a known entry of a matrix that holds the unknown
                return inner
            if any(each.operation for each in cells_of(low.expression)):
                self.known[low] = None
            return result
        is_named = isinstance(low.result, Num) and inner.operation not in (None, ops.WRITTEN)
        self.holding[low] = self._holding(written(low.symbol.tex, inner)) if is_named else inner
        return self.holding[low]
