"""Operations on vectors and matrices that families share."""

from math import gcd

from mlgen.solver.expression import Num, num
from mlgen.solver.functions import sqrt, sum_of_squares, total, written
from mlgen.solver.matrix import Matrix, matrix, vector
from mlgen.solver.tex import factor_tex, formula_tex


def dot(left: Matrix, right: Matrix) -> Num:
    terms = (a * b for a, b in zip(left, right, strict=True))
    return written(rf"{factor_tex(left)} \cdot {factor_tex(right)}", total(terms))


def squared_norm(of: Matrix) -> Num:
    """The sum of squared cells: Euclidean for a vector, Frobenius for a matrix."""
    return written(_norm_tex(of) + "^2", sum_of_squares(of))


def norm(of: Matrix) -> Num:
    return written(_norm_tex(of), sqrt(sum_of_squares(of)))


def trace(of: Matrix) -> Num:
    return written(
        rf"\operatorname{{tr}} {factor_tex(of)}", total(of[i, i] for i in range(len(of)))
    )


def determinant(of: Matrix) -> Num:
    """Of a small square matrix, by expansion along its first row."""
    return written(rf"\det {factor_tex(of)}", _expansion(of.cells.tolist()))


def adjugate(of: Matrix) -> Matrix:
    """Of a small square matrix: its inverse times its determinant."""
    rows, places = of.cells.tolist(), range(len(of))
    return matrix(
        [-_minor(rows, i, j) if (i + j) % 2 else _minor(rows, i, j) for i in places] for j in places
    )


def _expansion(rows: list[list[Num]]) -> Num:
    if len(rows) < 2:
        return rows[0][0] if rows else num(1)
    result, *terms = (cell * _minor(rows, 0, j) for j, cell in enumerate(rows[0]))
    for j, term in enumerate(terms, 1):
        result = result - term if j % 2 else result + term
    return result


def _minor(rows: list[list[Num]], i: int, j: int) -> Num:
    return _expansion([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])


def eigenvector(of: Matrix, eigenvalue: Num, *, first_positive: bool = True) -> Matrix:
    """Of a symmetric 2 by 2 matrix: at right angles to the first row of A - lambda I."""
    a, b, _, d = of
    if not b.value:
        is_first = abs(a - eigenvalue).value < abs(d - eigenvalue).value
        return vector([1, 0] if is_first else [0, 1])
    return vector([-b, a - eigenvalue] if first_positive and b.value < 0 else [b, eigenvalue - a])


def lowest_terms(direction: Matrix) -> Matrix:
    """A vector of whole numbers divided by their common factor; any other as it is."""
    entries = direction.value
    common = gcd(*map(int, entries)) if all(each == int(each) for each in entries) else 1
    return direction / common if common > 1 else direction


def identity(size: int) -> list[list[int]]:
    """Rows for `work.let_matrix("I", ...)`."""
    return [[int(i == j) for j in range(size)] for i in range(size)]


def _norm_tex(of: Matrix) -> str:
    return rf"\lVert {formula_tex(of)} \rVert" + ("_F" if of.cells.ndim == 2 else "")
