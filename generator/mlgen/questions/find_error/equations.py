"""A classmate's equations, in which each result is used just as it was written down."""

from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from mlgen.model.exercise import Line
from mlgen.questions.find_error.expressions import Expression, rewritten
from mlgen.solver.expression import Num, StepKey
from mlgen.solver.matrix import Matrix, cells_of
from mlgen.solver.printed_lines import Operands, calculation_line
from mlgen.solver.sheet_entries import Calculation


def as_printed(entries: Iterable[Calculation], digits: int) -> list[Line]:
    """Without their formulas, which would show the method."""
    written: dict[StepKey | None, Num] = {}

    def copied(part: Expression) -> Num | None:
        return written.get(part.key) if isinstance(part, Num) and part.key else None

    lines = []
    for entry in entries:
        expression, result = rewritten(entry.expression, copied), entry.result
        pairs = zip(cells_of(expression), cells_of(result), strict=True)
        cells = [_as_calculated(cell, exact, digits) for cell, exact in pairs]
        written |= {cell.key: cell for cell in cells}
        result = Matrix(result.reshaped(cells)) if isinstance(result, Matrix) else cells[0]
        line = calculation_line(replace(entry, expression=expression, result=result), digits)
        lines.append(structs.replace(line, formula="", remark=""))
    return lines


def _as_calculated(expression: Num, exact: Num, digits: int) -> Num:
    value = Operands(digits).value(expression) if expression.operation else expression.value
    if value == exact.value or (exact.form == "fraction" and not isinstance(exact.value, float)):
        return exact
    # As a float, it keeps the zeros that show it to be rounded.
    return replace(exact, value=value if isinstance(value, int) else float(value), form="decimal")
