from fractions import Fraction

import numpy as np
import pytest

from mlgen.author import (
    determinant,
    matrix,
    null_direction,
    principal_minor_sums,
    symmetric_eigenvalues,
)


@pytest.mark.parametrize("size", [2, 3])
def test_eigenvalues_and_determinants_agree_with_numpy(size):
    for a in np.random.default_rng(0).integers(-3, 4, (40, size, size)):
        assert determinant(matrix(a.tolist())).value == round(np.linalg.det(a))
        found = symmetric_eigenvalues(matrix((a + a.T).tolist()))
        assert found == pytest.approx(np.linalg.eigvalsh(a + a.T)[::-1], abs=1e-9)


def test_a_repeated_eigenvalue_is_exact():
    tenths = matrix([[Fraction(1 + (i == j), 10) for j in range(3)] for i in range(3)])
    assert symmetric_eigenvalues(tenths) == [Fraction(2, 5), Fraction(1, 10), Fraction(1, 10)]


def test_a_null_direction_is_whole_and_passes_over_parallel_rows():
    assert null_direction(matrix([[1, 2, 0], [2, 4, 0], [0, 3, 1]]) / Fraction(2)).value == [
        2,
        -1,
        3,
    ]


def test_minor_sums_are_the_coefficients_of_the_characteristic_equation():
    rows = [[2, -1, 4], [3, 5, 1], [0, 7, -2]]
    sums = [each.value for each in principal_minor_sums(matrix(rows))]
    assert sums == pytest.approx(np.poly(rows)[1:] * [-1, 1, -1])
