"""Sums that would make a line wider than the page, in a place where it cannot be broken."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mlgen.solver import operations as ops
from mlgen.solver.expression import Num
from mlgen.solver.functions import total, written
from mlgen.solver.matrix import Matrix, cells_of
from mlgen.solver.tex import formula_tex

# The room in a key, in ems. A table's cell also holds the result.
_LINE_EMS, _CELL_EMS = 42, 34
_TOKEN = re.compile(
    r"(?P<opening>\{|\\left(?![a-z])|\\begin\{\w+\})"
    r"|(?P<below>\}\{|\\\\)"
    r"|(?P<closing>\}|\\right(?![a-z])|\\end\{\w+\})"
    r"|(?P<sign> [-+] |\\times)"
    r"|(?P<narrow>[.,()|]|\\,)"
    r"|(?P<letter>\\(?!frac)[a-zA-Z]+|[^\s^_\\])"
    r"|\\frac"
)
_EMS = {"sign": 1.2, "narrow": 0.3, "letter": 0.5}


def fits(tex: str, in_table: bool = False) -> bool:
    """A line can be broken at its outermost signs, and a table's cell not at all."""
    if len(tex) < _CELL_EMS:
        return True
    return _widest_ems(f"{{{tex}}}") <= _CELL_EMS if in_table else _widest_ems(tex) <= _LINE_EMS


def with_sums_added_up(expression: Num | Matrix) -> Iterator[Num | Matrix]:
    """Ever shorter forms of the expression: in each, the longest sums left become their values."""
    if isinstance(expression, Matrix) and expression.operation:
        return  # its operands are printed, and not its cells
    cells = cells_of(expression)
    while sizes := [len(node.operands) for cell in cells for node in cell.nodes() if _is_sum(node)]:
        cells = [_added_up(cell, max(sizes)) for cell in cells]
        yield Matrix(expression.reshaped(cells)) if isinstance(expression, Matrix) else cells[0]


def _is_sum(node: Num) -> bool:
    return node.operation is ops.SUM and len(node.operands) > 2


def _added_up(node: Num, terms: int) -> Num:
    """Each sum of so many terms becomes its value. Its formula keeps the first and last terms."""
    if not node.operation:
        return node
    if not _is_sum(node) or len(node.operands) != terms:
        return replace(node, operands=tuple(_added_up(each, terms) for each in node.operands))
    formula = formula_tex(node)
    if not formula.startswith(rf"\sum_{{{node.note}}}"):
        formula = formula_tex(total([node.operands[0], written(r"\cdots", 0), node.operands[-1]]))
    return written(formula, Num(node.value, form="decimal"))


def _widest_ems(tex: str) -> float:
    """An estimate for the widest piece, since typesetting every line would be slow."""
    groups = [[0.0]]  # for each open group, the widths of its rows
    for token in _TOKEN.finditer(tex):
        kind, is_inside = token.lastgroup, len(groups) > 1
        if kind == "opening":
            groups.append([0.0])
        elif kind == "closing" and is_inside:
            width = max(groups.pop())
            groups[-1][-1] += width
        elif kind == "below" or (kind == "sign" and not is_inside):
            groups[-1].append(0.0)
        else:
            groups[-1][-1] += _EMS.get(str(kind), 0)
    return max(groups[0])
