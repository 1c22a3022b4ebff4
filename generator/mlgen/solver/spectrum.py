"""The characteristic equation of a small symmetric matrix, its roots and their directions."""

from fractions import Fraction
from itertools import combinations
from math import lcm

import numpy as np

from mlgen.solver.algebra import determinant, trace
from mlgen.solver.expression import Num
from mlgen.solver.functions import sqrt, total
from mlgen.solver.matrix import Matrix, vector


def principal_minor_sums(of: Matrix) -> list[Num]:
    """Of a 3 by 3 matrix, for each size in turn: its characteristic equation's coefficients."""
    blocks = (Matrix(of.cells[np.ix_(pair, pair)]) for pair in combinations(range(3), 2))
    minors = [a * d - b * c for a, b, c, d in blocks]
    return [trace(of), total(minors), determinant(of)]


def symmetric_eigenvalues(of: Matrix) -> list[Fraction | float]:
    """Of a 2 by 2 or 3 by 3 matrix, largest first. Rational and repeated ones are exact."""
    if len(of) == 2:
        return _roots(Fraction(trace(of).value), Fraction(determinant(of).value))
    t, m, d = (Fraction(each.value) for each in principal_minor_sums(of))
    rough = np.linalg.eigvalsh(np.array(of.value, float)).tolist()
    scale = lcm(*(Fraction(cell.value).denominator for cell in of))
    for root in [Fraction(0), *(Fraction(round(each * scale), scale) for each in rough)]:
        if root**3 - t * root**2 + m * root == d:
            return sorted([root, *_roots(t - root, m - root * (t - root))], reverse=True)
    return sorted(rough, reverse=True)


def null_direction(of: Matrix) -> Matrix:
    """Of a 3 by 3 matrix of rank 2: a cross product of two rows, in whole numbers if it can be."""
    rows = np.array(of.value, object)
    longest = max((np.cross(*pair) for pair in combinations(rows, 2)), key=lambda v: v @ v)
    entries = longest / max(longest, key=abs)
    if any(isinstance(each, float) for each in entries):
        return vector(round(float(each), 12) + 0.0 for each in entries)  # noise becomes 0
    return vector(entries * lcm(*(each.denominator for each in entries)))


def _roots(summed: Fraction, multiplied: Fraction) -> list[Fraction | float]:
    gap = sqrt(summed**2 - 4 * multiplied).value
    return [(summed + gap) / 2, (summed - gap) / 2]
