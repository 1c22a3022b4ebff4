"""Determinants and adjugates of any small size agree with NumPy's."""

import numpy as np
import pytest

from mlgen.author import adjugate, determinant, matrix


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_the_adjugate_over_the_determinant_is_the_inverse(size):
    rows = np.random.default_rng(size).integers(1, 20, (size, size))
    square = matrix(rows.tolist())
    assert determinant(square).value == pytest.approx(np.linalg.det(rows))
    inverse = adjugate(square) / determinant(square)
    assert np.array(inverse.value, float) == pytest.approx(np.linalg.inv(rows))
