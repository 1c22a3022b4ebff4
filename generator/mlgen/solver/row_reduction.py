"""Gauss-Jordan elimination, printed pivot by pivot."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from mlgen.solver.work import Work

Row = list[Fraction]
# A row operation's TeX, and the values for its %s.
Operation = tuple[str, list[Fraction]]


class Reduced(NamedTuple):
    """The reduced row echelon form, the right-hand side beside it, and the pivots' columns."""

    rows: list[Row]
    rhs: Row
    pivots: list[int]


def row_reduce(work: Work | None, matrix: Sequence[Row], rhs: Sequence[Fraction] = ()) -> Reduced:
    """Prints the matrix as the step `start`, and each column's operations as `elimination`.

    With no `work`, it prints nothing.
    """
    width = len(matrix[0])
    rows = [[*row, *rhs[i : i + 1]] for i, row in enumerate(matrix)]
    if work:
        _show(work, "start", rows, width, [])
    pivots: list[int] = []
    for j in range(width):
        top = len(pivots)
        source = next((i for i in range(top, len(rows)) if rows[i][j]), None)
        if source is None:
            continue
        pivots.append(j)
        if (operations := _clear_column(rows, j, top, source)) and work:
            _show(work, "elimination", rows, width, operations)
    return Reduced([row[:width] for row in rows], [row[-1] for row in rows if rhs], pivots)


def add_multiple(row: Row, factor: Fraction, other: Row) -> Row:
    return [entry + factor * added for entry, added in zip(row, other, strict=True)]


def _clear_column(rows: list[Row], j: int, top: int, source: int) -> list[Operation]:
    """Put a 1 in row `top` and zeros in the rest of column j. Returns the operations as TeX."""
    name = f"R_{top + 1}"
    operations: list[Operation] = []
    if source != top:
        rows[top], rows[source] = rows[source], rows[top]
        operations.append((rf"{name} \leftrightarrow R_{source + 1}", []))
    if (pivot := rows[top][j]) != 1:
        rows[top] = [entry / pivot for entry in rows[top]]
        divisor = "(%s)" if pivot < 0 or pivot.denominator > 1 else "%s"
        operations.append((rf"{name} \leftarrow {name} / {divisor}", [pivot]))
    for i, row in enumerate(rows):
        if i != top and (factor := row[j]):
            rows[i] = add_multiple(row, -factor, rows[top])
            sizes = [] if abs(factor) == 1 else [abs(factor)]
            term = f"{'-' if factor > 0 else '+'} {'%s ' * len(sizes)}{name}"
            operations.append((rf"R_{i + 1} \leftarrow R_{i + 1} {term}", sizes))
    return operations


def _show(work: Work, name: str, rows: list[Row], width: int, operations: list[Operation]) -> None:
    """One line: the operations, and the matrix that they leave."""

    def grid(columns: int) -> str:
        body = r" \\ ".join([" & ".join(["%s"] * columns)] * len(rows))
        return rf"\begin{{array}}{{{'r' * columns}}} {body} \end{{array}}"

    tex = rf"\left({grid(width)}\right)"
    if len(rows[0]) > width:
        tex = rf"\left({grid(width)}\,\middle|\,{grid(1)}\right)"
    if operations:
        listed = r" \\ ".join(text for text, _ in operations)
        tex = rf"\begin{{array}}{{l}} {listed} \end{{array}} \quad \longrightarrow \quad {tex}"
    factors = [value for _, values in operations for value in values]
    left = [entry for row in rows for entry in row[:width]]
    work.derive(name, tex, *factors, *left, *(entry for row in rows for entry in row[width:]))
