from fractions import Fraction

import pytest

from mlgen.author import eigenvector, has_one_largest, lowest_terms, matrix, num, row_reduce
from mlgen.solver.work import Sheet, Work


@pytest.mark.parametrize(("slip", "value"), [(None, 1), ("no-root", 2), ("halved", 3), ("x", 1)])
def test_a_slip_replaces_the_right_value_only_in_its_own_run(slip, value):
    sheet = Sheet()
    assert Work(sheet, 4, slip).unless_slip(1, no_root=2, halved=3) == value
    assert list(sheet.slips) == ["no-root", "halved"]


def test_row_reduction_swaps_scales_and_leaves_a_zero_row():
    rows = [list(map(Fraction, row)) for row in ([0, 2, 4], [1, 1, 1], [1, 2, 3])]
    reduced = row_reduce(Work(Sheet(), 4), rows, [Fraction(2), Fraction(3), Fraction(5)])
    assert reduced == ([[1, 0, -1], [0, 1, 2], [0, 0, 0]], [2, 1, 1], [0, 1])


@pytest.mark.parametrize(
    ("rows", "eigenvalue", "direction"),
    [
        ([[5, -2], [-2, 2]], 6, [2, -1]),
        ([[3, 2], [2, 3]], 1, [1, -1]),
        ([[1, 0], [0, 4]], 4, [0, 1]),
    ],
)
def test_eigenvectors_come_in_lowest_terms(rows, eigenvalue, direction):
    assert lowest_terms(eigenvector(matrix(rows), num(eigenvalue))).value == direction


def test_only_a_shared_largest_value_is_a_tie():
    assert has_one_largest(map(num, [1, 1, 2]))
    assert not has_one_largest(map(num, [2, 1, 2]))


def test_rows_can_be_reduced_with_no_sheet_to_print_on():
    rows = [[Fraction(0), Fraction(2)], [Fraction(3), Fraction(1)]]
    assert row_reduce(None, rows, [Fraction(4), Fraction(5)]).rhs == [1, 2]
